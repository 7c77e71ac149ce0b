"""Rolls a second on PostgreSQL, with one server and with two. Every commit is synced."""

import asyncio
import contextlib
from collections.abc import Iterator

from bench import room_load as load
from bench.measure import duration
from tests.room.postgres import Postgres
from tests.room.servers import ServerProcess
from tools.programs import PROGRAMS

ROUNDS = 3


def run() -> Iterator[str]:
    initdb = PROGRAMS["initdb"].find()
    if initdb is None:
        yield "PostgreSQL is not installed; ./dev test installs it."
        return
    with Postgres(initdb, durable=True) as postgres:
        for rooms, count in ((1, 1), (1, 2), (8, 1), (8, 2)):
            url = postgres.new_database()
            with contextlib.ExitStack() as running:
                servers = [
                    running.enter_context(ServerProcess(url, "--rate-limit", "0"))
                    for _ in range(count)
                ]
                best = asyncio.run(_best_round(servers, rooms))
            yield (
                f"rooms of 8: {rooms}, servers: {count}: {1 / best.seconds_a_roll:,.0f} rolls a "
                f"second, {duration(best.cpu_a_roll)} of the first server's CPU each"
            )


async def _best_round(servers: list[ServerProcess], rooms: int) -> load.Load:
    """Each room's players are spread over all the servers, which is the worst case."""
    phones = []
    for _ in range(rooms):
        seats = load.full_table(servers[0].open())
        phones += await load.our_phones(
            [seat.at(servers[seat.player % len(servers)]) for seat in seats]
        )
    async with load.listening(phones):
        loads = [
            await load.roll_together(
                phones, servers[0].process.pid, 1_600 // len(phones), str(turn)
            )
            for turn in range(ROUNDS)
        ]
    return min(loads, key=lambda each: each.seconds_a_roll)
