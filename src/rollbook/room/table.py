"""A room's match and its tokens, and the rows that rebuild them. Nothing here waits or sends."""

from __future__ import annotations

import json
import logging

import msgspec

from rollbook.canonical import Json, canonical
from rollbook.engine import Match
from rollbook.errors import RollbookError
from rollbook.games.dice_room import DiceRoom
from rollbook.luck.catalogue import mode_from_json
from rollbook.room.limits import MAX_DEVICES_A_SEAT
from rollbook.room.store import RoomRecord, Row, Snapshot, Store, StoreError
from rollbook.service import Observer

SNAPSHOT_EVERY = 64
SNAPSHOT_BYTES_AN_ACTION = 200
"""Large snapshots are taken less often, so that their cost for each action stays level."""

log = logging.getLogger("rollbook.room")


class Table:
    def __init__(self, record: RoomRecord, observer: Observer | None = None) -> None:
        self.code = record.code
        self.match = Match(
            DiceRoom(),
            seats=1,
            seed=record.public_seed,
            private_seed=record.private_seed,
            mode=mode_from_json(json.loads(record.mode)),
            algorithm="chacha20",
            sealed=bool(record.sealed),
            observer=observer,
            private_observer=observer,
        )
        self.seats: dict[str, int] = {}
        """By the hash of a token. Replaced, never changed, so that an older one can be kept."""
        self.position = 0
        self.snapshot_bytes = 0
        self._snapshot_position = 0

    @classmethod
    def load(cls, store: Store, record: RoomRecord) -> Table:
        table = cls(record)
        if (snapshot := store.snapshot(record.code)) is not None:
            try:
                table._resume(snapshot)
            except (RollbookError, ValueError, LookupError, TypeError):
                log.warning("Room %s has a bad snapshot; replaying its actions", record.code)
                table = cls(record)
        for row in store.tail(record.code, table.position):
            table.follow(row)
        return table

    def play(
        self,
        seat: int,
        action: dict[str, Json],
        request: str | None = None,
        token_hash: str | None = None,
    ) -> Row:
        self.match.act(seat, action)
        (entry,) = self.match.take_entries()
        self.position += 1
        self._grant(seat, action, token_hash)
        hidden = action.get("visibility") == "hidden"
        return Row(
            position=self.position,
            private=int(entry.after is not None),
            seq=entry.number,
            seat=seat,
            follows=entry.after,
            own_seq=self.match.state["secrets"][seat]["hidden"] if hidden else None,
            action=canonical(entry.action),
            outcome=canonical(entry.outcome),
            state_hash=entry.state_hash,
            request=request,
            token_hash=token_hash,
        )

    def follow(self, row: Row) -> None:
        """Play a stored action again. It must give what people were shown."""
        try:
            again = self.play(row.seat, json.loads(row.action), row.request, row.token_hash)
        except (RollbookError, ValueError):
            again = None
        if again is None or (again.seq, again.outcome) != (row.seq, row.outcome):
            raise StoreError(f"room {self.code} is damaged: action {row.position} does not replay")

    @property
    def snapshot_is_due(self) -> bool:
        every = max(SNAPSHOT_EVERY, self.snapshot_bytes // SNAPSHOT_BYTES_AN_ACTION)
        return self.position - self._snapshot_position >= every

    def snapshot(self) -> Snapshot:
        saved = {"match": self.match.full_view(), "seats": list(self.seats.items())}
        snapshot = Snapshot(self.position, msgspec.json.encode(saved).decode())
        self._note(snapshot)
        return snapshot

    def _resume(self, snapshot: Snapshot) -> None:
        saved = json.loads(snapshot.content)
        self.match.resume(saved["match"])
        self.seats, self.position = dict(saved["seats"]), snapshot.position
        self._note(snapshot)

    def _note(self, snapshot: Snapshot) -> None:
        self._snapshot_position, self.snapshot_bytes = snapshot.position, len(snapshot.content)

    def _grant(self, seat: int, action: dict[str, Json], token_hash: str | None) -> None:
        if action["kind"] == "remove":
            gone = action["removed"]
            self.seats = {token: held for token, held in self.seats.items() if held != gone}
        elif token_hash is not None:
            own = [token for token, held in self.seats.items() if held == seat]
            dropped = own[: 1 - MAX_DEVICES_A_SEAT] if action.get("keep") else own
            kept = {token: held for token, held in self.seats.items() if token not in dropped}
            self.seats = {**kept, token_hash: seat}
