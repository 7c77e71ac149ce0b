"""One sound game, and copies of it that each have one fault."""

import contextlib
import itertools
import random
import time
from dataclasses import dataclass
from random import random as imported_earlier

from rollbook import RuleError
from rollbook.chance import Seed


@dataclass(frozen=True)
class Race:
    """Step towards the goal. A peek is a private roll."""

    name = "race"
    version = 1
    goal: int = 20

    def setup(self, seats, rng):
        seed = rng("seed").below(2**30) + 2**30
        return {"at": [0] * seats, "turn": 0, "peeked": [0] * seats, "seed": seed, "note": ""}

    def actors(self, state):
        return [] if max(state["at"]) >= self.goal else [state["turn"]]

    def private(self, seat, action):
        return action == {"do": "peek"}

    def apply(self, state, seat, action, rng):
        if action == {"do": "peek"}:
            return {**state, "peeked": _put(state["peeked"], seat, rng("peek").roll(6))}
        if action != {"do": "step"}:
            return self.refuse(state)
        at = _put(state["at"], seat, state["at"][seat] + self.stride(state, seat, rng))
        return {**state, "at": at, "turn": (seat + 1) % len(at), "note": self.note(state)}

    def refuse(self, state):
        raise RuleError("unknown action")

    def stride(self, state, seat, rng):
        return rng("die").roll(6)

    def note(self, state):
        return ""

    def view(self, state, seat):
        peeked = None if seat is None else state["peeked"][seat]
        return {"at": list(state["at"]), "turn": state["turn"], "peeked": peeked}

    def result(self, state):
        return state["at"]

    def check(self, state):
        assert min(state["at"]) >= 0, "a runner is behind the start"

    def options(self, view, seat):
        return [{"do": "step"}, {"do": "peek"}, {"do": "fly"}]

    def imagine(self, view, seat, rng):
        peeked = _put([0] * len(view["at"]), seat, view["peeked"])
        return {"at": list(view["at"]), "turn": seat, "peeked": peeked, "seed": 1, "note": ""}


def _put(row, index, item):
    return [*row[:index], item, *row[index + 1 :]]


class Crashes(Race):
    def stride(self, state, seat, rng):
        return 6 // (1 - seat)


class CrashesRarely(Race):
    def stride(self, state, seat, rng):
        return 20 // rng("die").below(12)


class ForgetsItsOptions(Race):
    def options(self, view, seat):
        pass


class OffersOneDict(Race):
    def options(self, view, seat):
        return {"do": "step"}


class ForgetsTheFirstState(Race):
    def setup(self, seats, rng):
        super().setup(seats, rng)


class ForgetsTheNextState(Race):
    def apply(self, state, seat, action, rng):
        super().apply(state, seat, action, rng)


class ForgetsTheView(Race):
    def view(self, state, seat):
        pass

    def options(self, view, seat):
        return [view["turn"]]


class NamesABareSeat(Race):
    def actors(self, state):
        return state["turn"]


class NamesABareSeatLater(Race):
    def actors(self, state):
        return 0 if any(state["at"]) else [0]


class NamesTheWinner(Race):
    def result(self, state):
        return 0


class TakesPlainOptions:
    name, version = "race", 1

    def __init__(self, goal=20):
        self.race = Race(goal)
        for method in ("setup", "actors", "apply", "view", "result", "options"):
            setattr(self, method, getattr(self.race, method))


class Deadlocks(Race):
    def options(self, view, seat):
        return [{"do": "fly"}]


class KeepsASet(Race):
    def note(self, state):
        return {"a", "b"}


class DrawsOutside(Race):
    def stride(self, state, seat, rng):
        return 1 + int(6 * imported_earlier())


class HidesItsDraw(Race):
    def note(self, state):
        with contextlib.suppress(Exception):
            return random.choice("ab")
        return ""


class ReadsTheClock(Race):
    def view(self, state, seat):
        return {**super().view(state, seat), "late": time.time() < 0}


class MutatesInApply(Race):
    def stride(self, state, seat, rng):
        state["at"][seat] += 1
        return 0


class MutatesTheAction(Race):
    def apply(self, state, seat, action, rng):
        following = super().apply(state, seat, action, rng)
        action["done"] = True
        return following


class MutatesInView(Race):
    def view(self, state, seat):
        state["at"].sort(reverse=seat is None)
        return super().view(state, seat)


class MutatesInResult(Race):
    def result(self, state):
        state["at"].append(0)
        return state["at"]


_COUNTER = itertools.count()
_MEMORY = {}


class CountsOutsideTheState(Race):
    def note(self, state):
        return next(_COUNTER)


class CountsSetups(Race):
    def setup(self, seats, rng):
        return {**super().setup(seats, rng), "note": next(_COUNTER)}


class RemembersTheFuture(Race):
    """Playing one action twice agrees; only going further back shows the fault."""

    def note(self, state):
        furthest = _MEMORY.setdefault(state["seed"], [0])
        furthest[0] = max(furthest[0], *state["at"])
        return furthest[0]


class MarksOnRefusal(Race):
    def refuse(self, state):
        state["note"] += "!"
        raise RuleError("unknown action")


class BearsAGrudge(Race):
    def options(self, view, seat):
        return [{"do": "step"}]

    def refuse(self, state):
        _MEMORY["grudge", state["seed"]] = "angry"
        raise RuleError("unknown action")

    def note(self, state):
        return _MEMORY.get(("grudge", state["seed"]), "")


class ShowsAPeek(Race):
    imagine = property()  # as if it had none

    def view(self, state, seat):
        return {**super().view(state, seat), "anyone_peeked": any(state["peeked"])}


class ShowsAPeekToOneSeat(ShowsAPeek):
    def view(self, state, seat):
        return {**Race.view(self, state, seat), "other": seat == 1 and state["peeked"][0]}


class ActsOnAPeek(Race):
    def stride(self, state, seat, rng):
        return state["peeked"][seat] + 1


class RunsBackwards(Race):
    def stride(self, state, seat, rng):
        return -1


class ShowsItsSeed(Race):
    def view(self, state, seat):
        return {**super().view(state, seat), "debug": {"next": [state["seed"]]}}


class PrintsItsSeed(Race):
    def view(self, state, seat):
        return {**super().view(state, seat), "title": f"game {state['seed']}"}


class ShowsASeedValue(Race):
    def view(self, state, seat):
        return {**super().view(state, seat), "luck": Seed("x")}


class SharesAList(Race):
    def view(self, state, seat):
        return {**super().view(state, seat), "board": ({"row": state["at"]},)}


class ImaginesBadly(Race):
    def imagine(self, view, seat, rng):
        return {**super().imagine(view, seat, rng), "at": [0] * len(view["at"])}


class FollowsSetOrder(Race):
    def note(self, state):
        return list({"north", "south", "east", "west"}) if state["turn"] else ""


class FollowsSetOrderInItsOutcome(Race):
    def stride(self, state, seat, rng):
        return hash("stride") % 1000 + 1

    def outcome(self, state, seat, action):
        return state["at"][seat]


class OffersInSetOrder(Race):
    def options(self, view, seat):
        return [{"do": verb} for verb in {"step", "fly", "swim", "dig"}]


class HasNoOptions(Race):
    options = property()


class HasALargeState(Race):
    def note(self, state):
        return "x" * 3_000_000


def stepper(view, rng):
    yield {"do": "step"}
