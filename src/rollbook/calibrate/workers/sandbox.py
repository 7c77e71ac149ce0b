"""Seeded stand-ins for a process's global randomness, for games that were written against it.

This patches the whole process. Only a study's worker may import it, and a worker plays one game at
a time. It makes games repeat; it is no defence against one.
"""

from __future__ import annotations

import contextlib
import os
import random
import types
import uuid
from collections.abc import Callable, Iterator
from typing import Any

import numpy.random

from rollbook.calibrate.workers.foreign import UUID_MASK
from rollbook.canonical import sha256_hex

_ENTROPY_MASK = 0x3C3C3C3C
_WORD = 0xFFFFFFFF
_ABSENT = object()


class Mulberry32:
    """The generator that JavaScript games commonly put in the place of Math.random."""

    def __init__(self, seed: int) -> None:
        self.state = seed & _WORD

    def word(self) -> int:
        self.state = mixed = (self.state + 0x6D2B79F5) & _WORD
        mixed = (mixed ^ mixed >> 15) * (mixed | 1) & _WORD
        mixed ^= mixed + (mixed ^ mixed >> 7) * (mixed | 61) & _WORD
        return mixed ^ mixed >> 14

    def random(self) -> float:
        return self.word() / 2**32

    def getrandbits(self, bits: int) -> int:
        if bits < 0:
            raise ValueError("number of bits must be non-negative")
        return int.from_bytes(self.take(-(-bits // 8))) >> (-bits % 8)

    def take(self, count: int) -> bytes:
        return b"".join(self.word().to_bytes(4) for _ in range(-(-count // 4)))[:count]


@contextlib.contextmanager
def sandbox(seed: int) -> Iterator[None]:
    """Play, ids and other entropy each get a stream, so that making an id moves no shuffle."""
    play, ids, entropy = (Mulberry32(seed ^ mask) for mask in (0, UUID_MASK, _ENTROPY_MASK))
    shared: random.Random = random._inst
    saved, saved_numpy = shared.getstate(), numpy.random.get_state()
    patches = [
        *_random_patches(shared, play, entropy),
        (os, "urandom", entropy.take),
        # uuid4 itself stays, for a game that imported it by name.
        (uuid, "os", types.SimpleNamespace(**{**vars(os), "urandom": ids.take})),
        (uuid, "uuid1", lambda *_, **__: uuid.UUID(bytes=ids.take(16), version=1)),
    ]
    originals = [(owner, name, vars(owner).get(name, _ABSENT)) for owner, name, _ in patches]
    try:
        shared.seed(entropy.getrandbits(64))  # for a game that imported `random` itself by name
        numpy.random.seed([entropy.word(), entropy.word()])
        for owner, name, value in patches:
            setattr(owner, name, value)
        yield
    finally:
        for owner, name, value in originals:
            if value is not _ABSENT:
                setattr(owner, name, value)
            elif name in vars(owner):
                delattr(owner, name)
        shared.setstate(saved)
        numpy.random.set_state(saved_numpy)


def _random_patches(
    shared: random.Random, play: Mulberry32, entropy: Mulberry32
) -> list[tuple[Any, str, Callable[..., Any]]]:
    seed_generator = random.Random.seed

    def seed_new(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed_generator(generator, entropy.getrandbits(128) if a is None else a, version)

    def seed_shared(a: Any = None, version: int = 2) -> None:
        if a is not None:
            play.state = (a if isinstance(a, int) else int(sha256_hex(repr(a)), 16)) & _WORD

    return [
        # shuffle, choice and the rest are methods of one hidden generator, built on these two.
        (shared, "random", play.random),
        (shared, "getrandbits", play.getrandbits),
        (random, "random", play.random),
        (random, "getrandbits", play.getrandbits),
        (random, "seed", seed_shared),
        (random, "getstate", lambda: play.state),
        (random, "setstate", seed_shared),
        (random.Random, "seed", seed_new),
        (random, "_urandom", entropy.take),  # behind secrets, and NumPy's default_rng()
    ]
