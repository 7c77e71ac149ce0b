import time


def seconds() -> float:
    """A steady clock for throttles and idleness. Nothing that is stored or sent reads it."""
    return time.monotonic()  # uvloop's own stands still while a task computes
