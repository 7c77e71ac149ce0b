"""A socket: what was missed, then each new entry.

A listener has cursors and no queue of entries. A slow one falls behind and later reads from the
store, so it holds up nobody and its memory is bounded.
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from rollbook import clock
from rollbook.errors import RollbookError
from rollbook.room import addresses, credentials, requests
from rollbook.room.broadcast import sender_for
from rollbook.room.commands import Actor, roll_action
from rollbook.room.entries import answer_for
from rollbook.room.limits import MAX_BODY_BYTES
from rollbook.room.lobby import Lobby
from rollbook.room.refusal import Refusal, bad_request, bad_token, no_such_room, refusal_for
from rollbook.room.room import Room
from rollbook.room.store import Row
from rollbook.room.wire import frame

MAX_UNANSWERED = 64
"""With this many answers owed or unsent, the server stops reading from that socket."""
PAGE = 250
HELLO_SECONDS = 3
HEARTBEAT = '{"kind":"heartbeat"}'


async def serve_socket(socket: WebSocket, lobby: Lobby, public_url: str | None) -> None:
    if not addresses.is_same_origin(socket, public_url):
        await socket.close()
        return
    await socket.accept()
    lobby.sockets += 1
    try:
        with contextlib.suppress(WebSocketDisconnect, OSError, TimeoutError):
            try:
                await (await _connect(socket, lobby)).run()
            except RollbookError as error:
                # A browser cannot read a refused handshake, so it is told after it is let in.
                refusal = refusal_for(error)
                async with asyncio.timeout(lobby.limits.stalled_seconds):
                    await socket.send_text(frame({"kind": "error", "error": refusal.error}))
                    await socket.close(4_000 + refusal.status)
    finally:
        lobby.sockets -= 1


async def _connect(socket: WebSocket, lobby: Lobby) -> Connection:
    address, limits = addresses.caller(socket), lobby.limits
    query = requests.checked(dict(socket.query_params), requests.LiveQuery, from_text=True)
    code, hello = socket.path_params["code"], None
    try:
        room, _ = await lobby.enter(code, None, address)
    except Refusal as refusal:
        # Someone at this address is guessing codes. A seated phone there still gets in.
        if refusal.status != 429 or (hello := await _first_hello(socket)) is None:
            raise
        room, _ = await lobby.enter(code, hello.token, address)
    lobby.throttles.reads.take(address)
    if lobby.sockets > limits.sockets or len(room.listeners) >= limits.sockets_a_room:
        message = (
            f"there are too many connections; the limits are {limits.sockets_a_room:,} for a room "
            f"and {limits.sockets:,} for the server"
        )
        raise Refusal(429, "too_many_connections", message, retry_after=5)
    connection = Connection(socket, lobby, room, min(query.after, room.seq))
    if hello is not None:
        await connection.take_seat(hello)
    return connection


async def _first_hello(socket: WebSocket) -> requests.Hello | None:
    with contextlib.suppress(TimeoutError, Refusal):
        async with asyncio.timeout(HELLO_SECONDS):
            message = await socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        return requests.checked(requests.parse_json(message.get("text") or ""), requests.Hello)
    return None


class Connection:
    def __init__(self, socket: WebSocket, lobby: Lobby, room: Room, after: int) -> None:
        self._socket = socket
        self._lobby = lobby
        self._room = room
        self._seq = after
        self._hidden_seq = 0
        self._actor: Actor | None = None
        self._replies: list[str] = []
        self._unanswered = 0
        self._ready = self._seated = self._heartbeat_due = False
        self._news = asyncio.Event()
        self._space = asyncio.Event()
        self._sent_at = clock.seconds()

    def wake(self) -> None:
        self._news.set()

    async def run(self) -> None:
        self._room.listeners[self] = None
        self._tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._write())]
        self._beat_later()
        try:
            done, _ = await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._timer.cancel()
            del self._room.listeners[self]
            self._room.used_at = clock.seconds()
            for task in self._tasks:
                task.cancel()
        errors = [task.exception() for task in done if not task.cancelled()]
        for error in filter(None, errors):
            raise error

    def _beat_later(self) -> None:
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(self._lobby.limits.heartbeat_seconds, self._beat)

    def _beat(self) -> None:
        if clock.seconds() - self._sent_at > self._lobby.limits.stalled_seconds:
            self._tasks[1].cancel()
        self._heartbeat_due = True
        self.wake()
        self._beat_later()

    async def _write(self) -> None:
        send = sender_for(self._socket)
        while True:
            self._news.clear()
            if self._room.deleted:
                raise no_such_room()
            if self._actor is not None and self._actor.token_hash not in self._room.seats:
                raise bad_token()
            frames: list[str] = []
            behind = await self._add_public(frames)
            if not behind and self._actor is not None:
                behind = await self._add_hidden(frames, self._actor)
            replies = len(self._replies)
            frames += self._replies
            if self._heartbeat_due:
                self._heartbeat_due = False
                frames.append(HEARTBEAT)
            if frames:
                await send(frames)
                self._sent_at = clock.seconds()
            if replies:
                del self._replies[:replies]
                self._space.set()
            if not behind:
                await self._news.wait()

    async def _add_public(self, frames: list[str]) -> bool:
        """Add the next entries, and say whether it had to go to the store for them."""
        entries = self._room.recent_frames(self._seq)
        behind = entries is None
        if entries is None:
            page, _ = await self._room.public_page(self._seq, PAGE)
            entries = list(map(frame, page))
        self._seq += len(entries)
        frames += entries
        if not behind and not self._ready:
            self._ready = True
            frames.append('{"kind":"ready"}')
        return behind

    async def _add_hidden(self, frames: list[str], actor: Actor) -> bool:
        behind = self._hidden_seq < self._room.hidden_seq_for(actor.seat)
        if behind:
            page, _ = await self._room.hidden_page(actor.seat, self._hidden_seq, PAGE)
            self._hidden_seq += len(page)
            frames += [frame({"kind": "hidden", "entry": entry}) for entry in page]
        elif not self._seated:
            self._seated = True
            frames.append(frame({"kind": "seated", "player": actor.seat}))
        return behind

    async def _read(self) -> None:
        while True:
            while self._unanswered + len(self._replies) >= MAX_UNANSWERED:
                self._space.clear()
                await self._space.wait()
            message = await self._socket.receive()
            if message["type"] == "websocket.disconnect":
                return
            content = message.get("text") or message.get("bytes") or ""
            if len(content) > MAX_BODY_BYTES:
                raise Refusal(413, "too_large", f"a message is at most {MAX_BODY_BYTES:,} bytes")
            await self._take(content)

    async def _take(self, content: str | bytes) -> None:
        request_id = None
        try:
            fields = requests.checked(requests.parse_json(content), dict[str, Any])
            kind = fields.pop("kind", "hello" if "token" in fields else "roll")
            request_id = fields.get("id") if isinstance(fields.get("id"), str | int) else None
            if kind == "hello":
                await self.take_seat(requests.checked(fields, requests.Hello))
            elif kind == "roll":
                self._roll(requests.checked(fields, requests.Roll))
            elif kind == "ping":
                self._reply({"kind": "heartbeat"})
            else:
                raise bad_request('send a token, a roll, or {"kind": "ping"}')
        except RollbookError as error:
            refusal = refusal_for(error)
            if refusal.error["code"] == "bad_token":
                raise
            self._reply({"kind": "error", "id": request_id, "error": refusal.error})

    async def take_seat(self, hello: requests.Hello) -> None:
        if self._actor is not None:
            raise bad_request("this socket has a seat already; open another for a second token")
        room, token_hash = self._room, credentials.digest(hello.token)
        await room.refresh()
        if token_hash not in room.seats:
            raise bad_token()
        self._actor = Actor(self._lobby, room, room.seats[token_hash], token_hash)
        self._hidden_seq = min(hello.hidden_after, room.hidden_seq_for(self._actor.seat))
        self.wake()

    def _roll(self, roll: requests.Roll) -> None:
        if self._actor is None:
            raise Refusal(401, "no_token", 'send {"token": ...} before rolling')
        done = self._actor.submit(roll_action(roll), self._actor.request(roll.id))
        self._unanswered += 1
        done.add_done_callback(functools.partial(self._answer, roll.id))

    def _answer(self, request_id: str | int, done: asyncio.Future[Row]) -> None:
        self._unanswered -= 1
        try:
            entry = answer_for(done.result(), self._room.players)
        except RollbookError as error:
            self._reply({"kind": "error", "id": request_id, "error": refusal_for(error).error})
        else:
            self._reply({"kind": "answer", "id": request_id, "entry": entry})

    def _reply(self, message: dict[str, Any]) -> None:
        self._replies.append(frame(message))
        self.wake()
