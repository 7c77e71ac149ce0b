"""A real Dask scheduler and its workers, each a process, on the loopback address only."""

import contextlib
import json
import os
import subprocess
import sys
import time
from types import SimpleNamespace

# Without an explicit host, Dask finds its own address by asking for a route to a public one. The
# hook refuses that, and any other address, so that it cannot happen unnoticed.
LOOPBACK_ONLY = """
import os, sys
def refuse_outside(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto"):
        if isinstance(arguments[1], tuple) and arguments[1][0] not in ("127.0.0.1", "::1"):
            print(f"refused {event} to {arguments[1]}", file=sys.stderr, flush=True)
            os._exit(97)
sys.addaudithook(refuse_outside)
"""
SCHEDULER = """
import asyncio, distributed
async def serve():
    async with distributed.Scheduler(
        host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0",
        scheduler_file=sys.argv[1],
    ) as scheduler:
        await scheduler.finished()
asyncio.run(serve())
"""
WORKER = """
import asyncio, distributed
async def serve():
    async with distributed.Worker(
        sys.argv[1], host="127.0.0.1", nthreads=int(sys.argv[2]), dashboard=False,
        dashboard_address="127.0.0.1:0", local_directory=".",
    ) as worker:
        open(sys.argv[3], "x").close()
        await worker.finished()
asyncio.run(serve())
"""


@contextlib.contextmanager
def dask_cluster(folder, threads=1):
    """Yields the scheduler's `address`, and the processes of its two `workers`."""
    with contextlib.ExitStack() as stack:
        log = stack.enter_context((folder / "dask.log").open("wb"))

        def start(code, *arguments):
            command = [sys.executable, "-c", LOOPBACK_ONLY + code, *map(str, arguments)]
            environment = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(folder)}
            process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        def wait_for(process, read):
            while process.poll() is None:
                with contextlib.suppress(OSError, ValueError):
                    return read()
                time.sleep(0.05)
            raise RuntimeError((folder / "dask.log").read_text(encoding="utf-8"))

        file = folder / "scheduler.json"
        address = wait_for(start(SCHEDULER, file), lambda: json.loads(file.read_bytes())["address"])
        workers = [start(WORKER, address, threads, f"ready-{number}") for number in range(2)]
        for number, process in enumerate(workers):
            wait_for(process, (folder / f"ready-{number}").stat)
        yield SimpleNamespace(address=address, workers=workers)
