"""The Mersenne Twister: the standard library runs it forwards, and `_untwist` backwards."""

from __future__ import annotations

import random
import struct

from rollbook.streams.block import Block

WORDS = 624
_SHIFT = 397
_MATRIX = 0x9908B0DF
_TOP_BIT = 0x80000000
_TWISTS_PER_UNTWIST = 40  # roughly what each costs; it decides the route and never the words
_BLOCKS_PER_SKIP = 64


def block_at(key: bytes, cursor: int, last: Block) -> Block:
    """The block that holds word `cursor`, reached from `last` or from the key if that is nearer."""
    index = cursor // WORDS
    # rollbook: allow[RB101] the algorithm itself, seeded by the key and asked only for raw words
    generator = random.Random(int.from_bytes(key, "big"))
    following = last.start // WORDS + 1
    steps_back = max(0, following - index)
    if last.state and steps_back * _TWISTS_PER_UNTWIST < index:
        state = list(last.state)
        for _ in range(steps_back):
            _untwist(state)
        generator.setstate((3, (*state, WORDS), None))
        _skip(generator, index - following + steps_back)
    else:
        _skip(generator, index)
    words = struct.unpack(
        f"<{WORDS}I", generator.getrandbits(32 * WORDS).to_bytes(4 * WORDS, "little")
    )
    return Block(index * WORDS, words, generator.getstate()[1][:WORDS])


def _skip(generator: random.Random, blocks: int) -> None:
    for left in range(blocks, 0, -_BLOCKS_PER_SKIP):
        generator.getrandbits(32 * WORDS * min(left, _BLOCKS_PER_SKIP))


def _untwist(state: list[int]) -> None:
    """Turn the state of one block into that of the block before."""

    def joined(i: int) -> int:
        """The top bit of old word `i` and the low 31 bits of old word `i + 1`."""
        mixed = state[i] ^ state[(i + _SHIFT) % WORDS]
        return (mixed ^ _MATRIX) << 1 | 1 if mixed & _TOP_BIT else mixed << 1

    for i in reversed(range(WORDS)):
        state[i] = joined(i) & _TOP_BIT | joined(i - 1) & ~_TOP_BIT
