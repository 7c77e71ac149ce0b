"""Mercy with a bug in it. Each still declares the odds of the real one."""

from rollbook.luck import Mercy


class _Faulty(Mercy):
    floor_off_by = rolls_early = 0

    def pick(self, source, sides, player, counters):
        face = source.roll(sides)
        if counters.get("lows", 0) < self.streak - self.rolls_early:
            return face
        return max(face, self._floor_face(sides) + self.floor_off_by)


class FloorTooLow(_Faulty):
    floor_off_by = -1


class FloorTooHigh(_Faulty):
    floor_off_by = 1


class FiresEarly(_Faulty):
    rolls_early = 1


BUGS = {
    "a floor one too low": FloorTooLow(),
    "a floor one too high": FloorTooHigh(),
    "firing one roll early": FiresEarly(),
}
