"""The stream in Python: the definition that the C one is held to, and its stand-in."""

from __future__ import annotations

from collections.abc import MutableSequence, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, final

from rollbook.streams import chacha20, mt19937, sampling
from rollbook.streams.arguments import check_algorithm, check_cursor, check_key
from rollbook.streams.block import Block
from rollbook.streams.keys import fork_key
from rollbook.streams.pickling import reduced

if TYPE_CHECKING:
    from fractions import Fraction
    from random import Random

T = TypeVar("T")

_BLOCK_AT = {"mt19937": mt19937.block_at, "chacha20": chacha20.block_at}
_NO_BLOCK = Block(0, ())


@final
class Stream:
    """An endless run of 32-bit words, decided by a key, and the dice that are made from them."""

    __module__ = "rollbook.streams"  # the name in a pickle, whichever kind of stream wrote it
    __slots__ = ("_algorithm", "_block", "_cursor", "_key")

    def __init__(self, key: bytes, algorithm: str = "mt19937", cursor: int = 0) -> None:
        self._key = check_key(key)
        self._algorithm = check_algorithm(algorithm)
        self._cursor = check_cursor(cursor, self._algorithm, 0)
        self._block = _NO_BLOCK

    @property
    def key(self) -> bytes:
        """The 32 bytes that decide every word. Whoever has them knows the future."""
        return self._key

    @property
    def algorithm(self) -> str:
        return self._algorithm

    @property
    def cursor(self) -> int:
        """How many words have been used, rejected ones too."""
        return self._cursor

    def word(self) -> int:
        """The next 32 bits."""
        cursor = self._cursor  # claimed before any call, where another thread could cut in
        self._cursor = cursor + 1
        start, words, _ = self._block
        if not 0 <= cursor - start < len(words):
            self._block = block = _BLOCK_AT[self._algorithm](self._key, cursor, self._block)
            start, words, _ = block
        return words[cursor - start]

    def below(self, n: int) -> int:
        """A whole number from 0 to `n - 1`, each exactly as likely."""
        return sampling.one_of(self, n, "n", 0)

    def roll(self, sides: int) -> int:
        """A face from 1 to `sides`."""
        return sampling.one_of(self, sides, "sides", 1)

    def rolls(self, sides: int, count: int) -> list[int]:
        """The faces that `count` calls of `roll` would give."""
        return sampling.rolls(self, sides, count)

    def fill(self, buffer: object, sides: int) -> None:
        """Put a roll in every cell of a bytearray, an array.array or a NumPy array of integers."""
        sampling.fill(self, buffer, sides)

    def random(self) -> float:
        """A multiple of 2**-53 that is at least 0 and less than 1."""
        high, low = self.word() >> 5, self.word() >> 6
        return (high * 2**26 + low) / 2**53

    def chance(self, p: float | Fraction) -> bool:
        """True with probability `p`."""
        return sampling.chance(self, p)

    def choice(self, items: Sequence[T]) -> T:
        """One of `items`."""
        return sampling.choice(self, items)

    def sample(self, items: Sequence[T], k: int) -> list[T]:
        """`k` of `items`, none taken twice, in the order drawn."""
        return sampling.sample(self, items, k)

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Reorder `items` in place."""
        if type(items) is list:
            sampling.shuffle_list(self, items)
        else:
            sampling.shuffle_other(self, items)

    def fork(self, label: str | int) -> Stream:
        """A new stream, decided by this one's key and `label`. This one does not move."""
        return Stream(fork_key(self._key, label), self._algorithm)

    def seek(self, cursor: int) -> None:
        """Go to `cursor`, backwards or forwards."""
        start, words, _ = self._block
        self._cursor = check_cursor(cursor, self._algorithm, start + len(words))

    def as_random(self) -> Random:
        """A `random.Random` that draws from this stream."""
        from rollbook.streams.adapter import StreamRandom

        return StreamRandom(self)

    def __copy__(self) -> Stream:
        twin = Stream(self._key, self._algorithm)
        twin._cursor, twin._block = self._cursor, self._block
        return twin

    def __deepcopy__(self, memo: object) -> Stream:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced(self)

    def __repr__(self) -> str:
        return f"<Stream {self._algorithm} at cursor {self._cursor}>"
