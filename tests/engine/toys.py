"""Small games that use every part of the contract."""

from dataclasses import dataclass

from rollbook import RuleError


@dataclass(frozen=True)
class Sandbox:
    """An action lists what to draw and which modes to set, and may then fail."""

    name = "sandbox"
    version = 1
    bonuses: tuple[int, ...] = (0,)

    def setup(self, seats, rng):
        return {"public": rng("start").roll(1_000), "secrets": [0] * seats, "shown": None}

    def actors(self, state):
        return () if state["shown"] == "stop" else range(len(state["secrets"]))

    def private(self, seat, action):
        return action != "stop" and action.get("private", False)

    def apply(self, state, seat, action, rng):
        if action == "stop":
            return {**state, "shown": "stop"}
        shown = []
        for verb, purpose, argument in action.get("steps", []):
            if verb == "mode":
                rng.set_mode(argument, purpose)
            elif verb == "roll":
                shown += rng(purpose, seat).rolls(argument, 4)
            else:
                shown.append(rng(purpose).below(argument))
        if "fail" in action:
            raise {"rule": RuleError("no"), "bug": KeyError("bug")}.get(
                action["fail"], SystemExit()
            )
        total = sum(shown) + sum(self.bonuses)
        if action.get("private"):
            secrets = [total if i == seat else old for i, old in enumerate(state["secrets"])]
            return {**state, "secrets": secrets, "shown": shown}
        return {**state, "public": state["public"] + total, "shown": shown}

    def outcome(self, state, seat, action):
        return state["shown"]

    def view(self, state, seat):
        return {"public": state["public"], "mine": None if seat is None else state["secrets"][seat]}

    def result(self, state):
        return [state["public"]] * len(state["secrets"])


@dataclass(frozen=True)
class Echo:
    """Its state is the last action."""

    name = "echo"
    version = 1
    ticks = True

    def setup(self, seats, rng):
        return None

    def actors(self, state):
        return (0, 1)

    def apply(self, state, seat, action, rng):
        return action

    def check(self, state):
        assert state != "forbidden", "that is forbidden"

    def view(self, state, seat):
        return state

    def result(self, state):
        return (0, 0)
