"""Which die a record is of, where it does not say."""

from __future__ import annotations

from collections import Counter

from rollbook.audit.die import COMMON_SIDES
from rollbook.audit.record.text import RecordError

_UNLIKELY = 0.01
_ASK = "name the die, as in --die d6 or --die 2d6"


class FacesSeen:
    """A wrong guess would call a sound die biased, so only a plain case is guessed."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()
        self._first_line: dict[int, int] = {}

    def __bool__(self) -> bool:
        return bool(self._first_line)

    def add(self, line: int, face: int, count: int) -> None:
        if face not in self._first_line:
            if not 1 <= face <= COMMON_SIDES[-1]:
                raise RecordError(line, f"no common die shows {face}; mend it, or {_ASK}")
            self._first_line[face] = line
        self._counts[face] += count

    def sides(self) -> int:
        highest, rolls = max(self._first_line), self._counts.total()
        sides = next(each for each in COMMON_SIDES if each >= highest)
        smaller = max((each for each in COMMON_SIDES if each < sides), default=0)
        beyond = sum(count for face, count in self._counts.items() if face > smaller)
        a_face_missing = (1 - 1 / sides) ** rolls
        if len(self._first_line) == sides:
            return sides
        if sides > highest and a_face_missing < _UNLIKELY:
            doubt = f"{sides} never shows in {rolls:,} rolls"
        elif sides == 12 and 1 not in self._first_line and a_face_missing < 0.1:
            doubt = "1 never shows, as in totals of 2d6"
        elif smaller and beyond <= 1 + rolls / 50 and (smaller / sides) ** rolls < _UNLIKELY:
            doubt = f"nearly all of the rest fit a d{smaller}"
        else:
            return sides
        raise RecordError(
            self._first_line[highest], f"the highest face is {highest}, but {doubt}; {_ASK}"
        )
