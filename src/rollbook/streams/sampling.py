"""The sampling rules that both kinds of stream share. C has its own only for the common cases."""

from __future__ import annotations

from collections.abc import Iterator, MutableSequence, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from rollbook.errors import InvalidTypeError, InvalidValueError
from rollbook.streams.arguments import check_count, check_ordered, is_array

if TYPE_CHECKING:
    from rollbook.streams.pure import Stream

T = TypeVar("T")

_LONGEST_LIST_TO_POP = 50_000


def below_wide(stream: Stream, n: int) -> int:
    """`below(n)` for an `n` above 2**32: the same rule on the fewest words that suffice."""
    words = ((n - 1).bit_length() + 31) // 32
    width = 1 << 32 * words
    while True:
        product = joined_words(stream, words) * n
        if product & (width - 1) >= width % n:
            return product >> 32 * words


def joined_words(stream: Stream, count: int) -> int:
    """The next `count` words as one number, low word first."""
    parts = [stream.word().to_bytes(4, "little") for _ in range(count)]
    return int.from_bytes(b"".join(parts), "little")


def choice(stream: Stream, items: Sequence[T]) -> T:
    size = len(check_ordered(items))
    if size == 0:
        raise InvalidValueError("there is nothing to choose from; give at least one item")
    with _all_or_nothing(stream):
        return items[stream.below(size)]


def sample(stream: Stream, items: Sequence[T], k: int) -> list[T]:
    size, k = len(check_ordered(items)), check_count(k, "k")
    if k > size:
        raise InvalidValueError(f"cannot take {k} of {size} items; k must be at most {size}")
    with _all_or_nothing(stream):
        ranks = [stream.below(size - taken) for taken in range(k)]
        if size > min(64 * k, _LONGEST_LIST_TO_POP):
            return [items[place] for place in _places(ranks, size)]
        left = list(range(size))
        return [items[left.pop(rank)] for rank in ranks]


def shuffle_other(stream: Stream, items: Any) -> None:
    """Shuffle anything but a plain list into the order that a list would get."""
    check_ordered(items)
    if not (items.flags.writeable if is_array(items) else isinstance(items, MutableSequence)):
        raise InvalidTypeError(
            f"this {type(items).__name__} cannot be shuffled in place; shuffle list(items)"
        )
    with _all_or_nothing(stream):
        order = list(range(len(items)))
        stream.shuffle(order)
        if is_array(items):
            items[:] = items[order]  # its rows are views, which swapping would overwrite
        else:
            before = list(items)
            for place, source in enumerate(order):
                items[place] = before[source]


def _places(ranks: list[int], size: int) -> Iterator[int]:
    """What `list(range(size)).pop` would give for each rank, without the list.

    Each rank walks down a binary tree whose nodes count the places taken from their lower half.
    """
    taken_below: dict[int, int] = {}
    for rank in ranks:
        place, half = 0, 1 << size.bit_length() >> 1
        while half:
            taken = taken_below.get(place + half, 0)
            if rank < half - taken:
                taken_below[place + half] = taken + 1
            else:
                rank -= half - taken
                place += half
            half >>= 1
        yield place


@contextmanager
def _all_or_nothing(stream: Stream) -> Iterator[None]:
    """Give the words back if a user's sequence raises."""
    cursor = stream.cursor
    try:
        yield
    except BaseException:
        stream.seek(cursor)
        raise
