import asyncio


def seconds() -> float:
    """A steady clock for throttles and idleness. Nothing that is stored or sent reads it."""
    return asyncio.get_running_loop().time()
