"""The clock of a study. It paces batches and ends hung games; no rule or statistic reads it."""

import time


def seconds() -> float:
    # rollbook: allow[RB201] paces batches and ends hung games
    return time.perf_counter()
