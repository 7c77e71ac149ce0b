"""Clients that put a room under load, for Dice Room and for its peer."""

import asyncio
import contextlib
import json
import subprocess
import time
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil
from websockets.asyncio.client import ClientConnection, connect

from tests.room.servers import Seat, ok

PEER = Path(__file__).parent / "peer_room"
PLAYERS = 8


@dataclass
class Phone:
    """Listens to everything, and has one roll in flight."""

    socket: ClientConnection
    message_for: Callable[[str], str]
    waiting_for: str = ""
    arrived: asyncio.Future[int] | None = None

    async def listen(self) -> None:
        async for text in self.socket:
            if text == "2":  # socket.io's ping
                await self.socket.send("3")
            elif self.arrived and not self.arrived.done() and self.waiting_for in text:
                self.arrived.set_result(len(text))

    def expect(self, label: str) -> asyncio.Future[int]:
        """Done, with the frame's length, when a roll with this label arrives."""
        self.waiting_for, self.arrived = f'"{label}"', asyncio.get_running_loop().create_future()
        return self.arrived

    async def roll(self, label: str) -> int:
        arrived = self.expect(label)
        await self.socket.send(self.message_for(label))
        return await arrived


@dataclass
class Load:
    seconds_a_roll: float
    cpu_a_roll: float
    bytes_a_broadcast: float


async def roll_together(phones: list[Phone], pid: int, rolls_each: int, round_name: str) -> Load:
    async def keep_rolling(number: int, phone: Phone) -> list[int]:
        return [
            await phone.roll(f"{round_name}-{number:03}-{turn:05}") for turn in range(rolls_each)
        ]

    def cpu() -> float:
        return sum(psutil.Process(pid).cpu_times()[:2])

    cpu_before, start = cpu(), time.perf_counter()
    sizes = await asyncio.gather(*(keep_rolling(*each) for each in enumerate(phones)))
    rolls = rolls_each * len(phones)
    seconds = time.perf_counter() - start
    return Load(seconds / rolls, (cpu() - cpu_before) / rolls, sum(map(sum, sizes)) / rolls)


@contextlib.asynccontextmanager
async def listening(phones: list[Phone]) -> AsyncIterator[list[Phone]]:
    tasks = [asyncio.create_task(phone.listen()) for phone in phones]
    try:
        yield phones
    finally:
        for task in tasks:
            task.cancel()
        for phone in phones:
            phone.socket.transport.abort()


def full_table(owner: Seat) -> list[Seat]:
    return [owner, *(owner.join(f"Player {number}") for number in range(1, PLAYERS))]


async def our_phones(seats: list[Seat]) -> list[Phone]:
    def message_for(label: str) -> str:
        roll = {"id": label, "label": label, "expression": "1d20+5", "visibility": "public"}
        return json.dumps(roll)

    phones, seq = [], ok(seats[0].get())["seq"]
    for seat in seats:
        url = f"ws{seat.server.url[4:]}/api/rooms/{seat.code}/live?after={seq}"
        socket = await connect(url, proxy=None, ping_interval=None)
        await socket.send(json.dumps({"token": seat.token}))
        while "seated" not in await socket.recv():
            pass
        phones.append(Phone(socket, message_for))
    return phones


@contextlib.contextmanager
def peer_server(updates: str) -> Iterator[tuple[int, int]]:
    """The peer's process id and port. Its `updates` are whole "states" or "patches"."""
    if not (PEER / "node_modules").exists():
        subprocess.run(["npm", "ci", "--silent"], cwd=PEER, check=True)
    environment = {**psutil.Process().environ(), "NODE_ENV": "production"}
    command = ["node", "server.cjs", updates]
    with subprocess.Popen(command, cwd=PEER, env=environment, stdout=subprocess.PIPE) as process:
        try:
            yield process.pid, int(process.stdout.readline())
        finally:
            process.kill()


async def peer_phones(port: int) -> list[Phone]:
    def event(*arguments: object) -> str:
        return f"42/room,{json.dumps(arguments)}"

    def mover(player: str) -> Callable[[str], str]:
        def message_for(label: str) -> str:
            payload = {"type": "roll", "args": [label], "playerID": player}
            return event("update", {"type": "MAKE_MOVE", "payload": payload}, 0, "match", player)

        return message_for

    phones, url = [], f"ws://127.0.0.1:{port}/socket.io/?EIO=4&transport=websocket"
    for player in map(str, range(PLAYERS)):
        socket = await connect(url, proxy=None, ping_interval=None, compression=None)
        await socket.recv()
        await socket.send("40/room,")
        await socket.recv()
        await socket.send(event("sync", "match", player, None, PLAYERS))
        await socket.recv()
        phones.append(Phone(socket, mover(player)))
    return phones
