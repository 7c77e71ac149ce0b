"""ChaCha20's block function (RFC 8439), with a zero nonce and a 64-bit block counter.

Python spends its time per operation and not per bit, so each of the 16 state words is one long
integer that holds that word for several consecutive blocks, a 64-bit lane for each. The upper half
of a lane catches carries and shifted bits, and the mask clears it.
"""

from __future__ import annotations

import itertools
import struct

from rollbook.streams.block import Block

_LANES = 16
WORDS = 16 * _LANES

_EVERY_LANE = sum(1 << 64 * lane for lane in range(_LANES))
_LANE_NUMBERS = sum(lane << 64 * lane for lane in range(_LANES))
_MASK = 0xFFFFFFFF * _EVERY_LANE
_COLUMNS = ((0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15))
_DIAGONALS = ((0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14))
_split_lanes = struct.Struct(f"<{_LANES}Q").unpack


def block_at(key: bytes, cursor: int, last: Block) -> Block:
    """The block that holds word `cursor`. Any block costs the same, so `last` is of no use."""
    start = cursor - cursor % WORDS
    counters = start // 16 * _EVERY_LANE + _LANE_NUMBERS
    first = [word * _EVERY_LANE for word in struct.unpack("<12I", b"expand 32-byte k" + key)]
    first += [counters & _MASK, counters >> 32 & _MASK, 0, 0]
    x = first.copy()
    for a, b, c, d in (_COLUMNS + _DIAGONALS) * 10:
        x[a], x[b], x[c], x[d] = _quarter_round(x[a], x[b], x[c], x[d])
    sums = ((old + new) & _MASK for old, new in zip(first, x, strict=True))
    lanes = zip(*(_split_lanes(word.to_bytes(8 * _LANES, "little")) for word in sums), strict=True)
    return Block(start, tuple(itertools.chain.from_iterable(lanes)))


def _quarter_round(a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    a = (a + b) & _MASK
    d = _rotated(d ^ a, 16)
    c = (c + d) & _MASK
    b = _rotated(b ^ c, 12)
    a = (a + b) & _MASK
    d = _rotated(d ^ a, 8)
    c = (c + d) & _MASK
    b = _rotated(b ^ c, 7)
    return a, b, c, d


def _rotated(word: int, bits: int) -> int:
    return (word << bits | word >> (32 - bits)) & _MASK
