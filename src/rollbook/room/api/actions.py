"""Routes that change a room."""

from __future__ import annotations

import msgspec

from rollbook.room import answers, commands, requests
from rollbook.room.api.operation import ROOM, Call, Operation
from rollbook.room.entries import Entry


async def roll(call: Call, body: requests.Roll) -> Entry:
    """Roll dice. The answer comes once the roll is on disk."""
    actor = call.actor
    return await actor.act(commands.roll_action(body), actor.request(body.id))


async def roll_batch(call: Call, body: requests.Batch) -> Entry:
    """Roll many dice for the charts. The entry carries only the count of each face."""
    action = {"kind": "batch", "sides": body.sides, "count": body.count}
    return await call.actor.act(action, call.actor.request(body.id))


async def set_mode(call: Call, body: requests.SetMode) -> Entry:
    """Choose the luck mode. Its counters start afresh."""
    return await call.actor.act(commands.mode_action(body, call.room), call.actor.request(body.id))


async def reveal(call: Call, body: requests.Reveal) -> Entry:
    """Show a hidden or blind roll to everyone, marked as unverified. A second time adds nothing."""
    return await commands.reveal(call.actor, body.seq)


async def change_settings(call: Call, body: requests.Settings) -> Entry:
    """Lock the room, let players roll hidden, or put the charts on the TV."""
    given = {name: on for name, on in msgspec.structs.asdict(body).items() if on is not None}
    return await call.actor.act({"kind": "settings", **given})


async def end(call: Call) -> Entry:
    """End the room, and publish its public secret. Doing it again adds nothing."""
    return await call.actor.act({"kind": "end"}, "end")


async def delete(call: Call) -> dict[str, bool]:
    """Delete the room and all its rolls."""
    await call.lobby.delete(call.room)
    return {"deleted": True}


OPERATIONS = (
    Operation("POST", f"{ROOM}/rolls", roll, requests.Roll, answers.Entry, "seat"),
    Operation(
        "POST", f"{ROOM}/batches", roll_batch, requests.Batch, answers.Entry, "owner", heavy=True
    ),
    Operation("POST", f"{ROOM}/mode", set_mode, requests.SetMode, answers.Entry, "owner"),
    Operation("POST", f"{ROOM}/reveal", reveal, requests.Reveal, answers.Entry, "owner"),
    Operation(
        "POST", f"{ROOM}/settings", change_settings, requests.Settings, answers.Entry, "owner"
    ),
    Operation("POST", f"{ROOM}/end", end, None, answers.Entry, "owner"),
    Operation("DELETE", ROOM, delete, who="owner"),
)
