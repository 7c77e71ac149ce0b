"""The door through which outside randomness and the time of day enter."""

import os
import time


def fresh_seed() -> str:
    """256 bits from the operating system, as 64 hexadecimal digits."""
    return os.urandom(32).hex()


def now_ms() -> int:
    """Milliseconds since 1970-01-01 UTC."""
    return time.time_ns() // 1_000_000
