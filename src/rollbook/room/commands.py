"""Turning requests into the game's actions. HTTP and sockets both come through here."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass

from rollbook import clock
from rollbook.canonical import Json
from rollbook.errors import RollbookError
from rollbook.games.dice_room import OWNER
from rollbook.games.dice_room.rolling import TOO_MANY_DICE
from rollbook.luck import Mode, create_mode
from rollbook.luck.catalogue import MODES
from rollbook.room import credentials, requests
from rollbook.room.entries import Entry, answer_for, is_void
from rollbook.room.lobby import Lobby
from rollbook.room.refusal import Refusal, bad_request
from rollbook.room.room import Command, Room
from rollbook.room.store import Row
from rollbook.room.table import Table
from rollbook.room.text import one_line, player_name, unlike, without_controls

WEIGHT_OF_TOO_LARGE = 400_000
"""A roll that is too large is not kept, but its dice were drawn all the same."""
_NOT_REVEALED = ("seq", "after", "at", "kind")


@dataclass(frozen=True, slots=True)
class Actor:
    """Someone who holds a seat."""

    lobby: Lobby
    room: Room
    seat: int
    token_hash: str

    def submit(self, action: dict[str, Json], request: str | None = None) -> asyncio.Future[Row]:
        hidden = action.get("visibility", "public") != "public"
        weights, key = self.lobby.throttles.weights, (self.room.code, self.seat, hidden)
        self.lobby.throttles.actions.take(key)

        def prepare(table: Table) -> tuple[int, dict[str, Json]]:
            # Only now, or a burst of huge rolls would all be in before the first was weighed.
            weights.check(key)
            if action["kind"] != "end":
                _check_space(self.lobby, table, self.seat if hidden else None)
            return self.seat, action

        def weigh(result: Row | RollbookError) -> None:
            weights.charge(key, _weight(result))

        return self.room.submit(Command(prepare, self.token_hash, request, action, played=weigh))

    async def act(self, action: dict[str, Json], request: str | None = None) -> Entry:
        return answer_for(await self.submit(action, request), self.room.players)

    def request(self, request_id: str | int | None) -> str | None:
        """The stored form of an id, which belongs to its seat."""
        return None if request_id is None else credentials.digest(f"{self.seat}/{request_id}")[:32]


def roll_action(roll: requests.Roll) -> dict[str, Json]:
    action: dict[str, Json] = {
        "kind": "roll",
        "expression": without_controls(roll.expression),
        "visibility": roll.visibility,
    }
    if label := one_line(roll.label or ""):
        action["label"] = label
    return {**action, "repeat": roll.repeat} if roll.repeat > 1 else action


def join_action(join: requests.Join) -> dict[str, Json]:
    return {"kind": "join", "name": player_name(join.name), "salt": join.salt or ""}


def chosen_mode(name: str, choice: requests.ModeChoice | None = None) -> Mode:
    """Only the built-in modes: a name from a request must never reach an import."""
    name = name.strip().lower()
    if name not in MODES:
        raise Refusal(400, "bad_mode", f"there is no such mode; choose {', '.join(MODES)}")
    cast = {} if choice is None or choice.cast is None else {"cast": choice.cast}
    return create_mode(name, **{**(choice.parameters if choice else {}), **cast})


def mode_action(choice: requests.ModeChoice, room: Room) -> dict[str, Json]:
    mode = chosen_mode(choice.mode, choice)
    seats = [str(seat) for seat in range(len(room.players))]
    if any(player not in seats for player in mode.parameters.get("cast", ())):
        raise bad_request(f"the cast's keys are seat numbers, from 0 to {seats[-1]}")
    return {"kind": "mode", "mode": mode.name, "parameters": mode.parameters}


async def join(lobby: Lobby, room: Room, request: requests.Join, token_hash: str) -> int:
    action = join_action(request)

    def prepare(table: Table) -> tuple[int, dict[str, Json]]:
        players = table.match.state["players"]
        seated = [player["name"] for player in players if not player["removed"]]
        if len(seated) >= (most := lobby.limits.players_a_room) or len(players) >= 10 * most:
            raise Refusal(409, "room_full", f"this room has its limit of {most} players")
        _check_space(lobby, table, None)
        return len(players), {**action, "name": unlike(action["name"], seated)}

    return (await room.submit(Command(prepare, grants=token_hash))).seat


async def claim(room: Room, typed_pass: str, token_hash: str) -> int | None:
    """The seat that a pass hands over, or None if the pass is no good."""
    digest = credentials.digest(credentials.as_typed(typed_pass))
    found = await asyncio.wrap_future(room.store.take_pass(room.code, digest))
    if found is None or found.expires_at < clock.now_ms():
        return None
    move = (found.seat, {"kind": "move", "keep": bool(found.keep)})
    return (await room.submit(Command(lambda table: move, grants=token_hash))).seat


async def reveal(owner: Actor, seq: int) -> Entry:
    found, _ = await owner.room.hidden_page(OWNER, seq - 1, limit=1)
    if not found or found[0]["kind"] != "roll":
        raise Refusal(404, "no_such_roll", f"there is no hidden roll with seq {seq}")
    # Its place and its time would tell how many other hidden rolls there are, and when.
    roll = {name: value for name, value in found[0].items() if name not in _NOT_REVEALED}
    action = {"kind": "reveal", "roll": roll, "verified": False}
    return await owner.act(action, reveal_request(seq))


def reveal_request(seq: int) -> str:
    return f"reveal/{seq}"


def _weight(result: Row | RollbookError) -> int:
    if isinstance(result, Row):
        return WEIGHT_OF_TOO_LARGE if is_void(result) else len(result.outcome)
    return WEIGHT_OF_TOO_LARGE if getattr(result, "reason", "") == TOO_MANY_DICE else 0


def _check_space(lobby: Lobby, table: Table, hiding_seat: int | None) -> None:
    """Hidden rolls have a quota for each seat, since one that they shared would betray them."""
    if hiding_seat is None:
        used, most = table.match.action_count(), lobby.limits.actions_a_room
    else:
        own = table.match.state["secrets"][hiding_seat]
        used, most = own["hidden"] + own["blind"], lobby.limits.hidden_rolls_a_seat
    if used >= most:
        raise Refusal(409, "log_full", f"the limit of {most:,} is reached; open a new room")
