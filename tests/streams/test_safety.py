"""Bad arguments get a clear error, draw nothing, and never take the interpreter down."""

import array
import ctypes
import gc
import sys
import threading
import tracemalloc
from collections import Counter
from collections.abc import MutableSequence

import numpy as np
import pytest

from rollbook.errors import InvalidTypeError, InvalidValueError, RollbookError
from tests.streams.kinds import KEY, each_algorithm, each_kind, stream_class

REFUSALS = [
    ("roll", (0,), InvalidValueError, "sides must be 1 or more, not 0"),
    ("roll", (-(10**5000),), InvalidValueError, "sides must be 1 or more"),
    ("roll", (6.0,), InvalidTypeError, "whole number, not the float 6.0"),
    ("roll", (True,), InvalidTypeError, "not the bool True"),
    ("below", ("6",), InvalidTypeError, "n must be a whole number"),
    ("rolls", (6, -1), InvalidValueError, "from 0 to 100,000,000"),
    ("rolls", (6, 10**8 + 1), InvalidValueError, "from 0 to 100,000,000"),
    ("rolls", (10**20, 2**64), InvalidValueError, "from 0 to 100,000,000"),
    ("rolls", (0, 0), InvalidValueError, "sides"),
    ("fill", (b"abc", 6), InvalidTypeError, "read-only"),
    ("fill", (np.broadcast_to(np.uint8(0), 3), 6), InvalidTypeError, "read-only"),
    ("fill", ([0, 0], 6), InvalidTypeError, "rolls()"),
    ("fill", (bytearray(3), 256), InvalidValueError, "at most 255"),
    ("fill", (array.array("b", [0]), 128), InvalidValueError, "at most 127"),
    ("fill", (np.zeros(3, "u4"), 2**32), InvalidValueError, "wider cells"),
    ("fill", (np.zeros(3), 6), InvalidTypeError, "use integers"),
    ("fill", (np.zeros(3, object), 6), InvalidTypeError, "use integers"),
    ("fill", (np.zeros(3, np.dtype("u2").newbyteorder()), 6), InvalidTypeError, "byte order"),
    ("fill", (np.zeros((3, 3), "u1").T, 6), InvalidValueError, "C-contiguous"),
    ("chance", (30,), InvalidValueError, "written 0.3"),
    ("chance", (float("nan"),), InvalidValueError, "from 0 to 1"),
    ("chance", ("0.5",), InvalidTypeError, "float or a Fraction"),
    ("choice", ([],), InvalidValueError, "nothing to choose"),
    ("choice", ({1, 2},), InvalidTypeError, "sorted(items)"),
    ("choice", ({0: "a"},), InvalidTypeError, "must be a sequence"),
    ("choice", (iter([1]),), InvalidTypeError, "must be a sequence"),
    ("choice", (range(10**20),), InvalidValueError, "below(n)"),
    ("choice", ({"a": 1}.keys(),), InvalidTypeError, "no indexes; use list(items)"),
    ("sample", ({"a": 1}.items(), 1), InvalidTypeError, "no indexes; use list(items)"),
    ("sample", (frozenset("ab"), 1), InvalidTypeError, "sorted(items)"),
    ("sample", ([1, 2], 3), InvalidValueError, "at most 2"),
    ("sample", (range(10**12), 10**9), InvalidValueError, "100,000,000"),
    ("shuffle", ({1, 2},), InvalidTypeError, "sorted(items)"),
    ("shuffle", ((1, 2),), InvalidTypeError, "list(items)"),
    ("shuffle", (np.broadcast_to(0, 3),), InvalidTypeError, "in place"),
    ("fork", (1.5,), InvalidTypeError, "label must be a string or a whole number"),
    ("seek", (-1,), InvalidValueError, "from 0 to 2**63 - 1"),
    ("seek", (2**40,), InvalidValueError, "at most 4,294,967,296 words"),
]


@each_kind
def test_a_refused_call_names_its_cause_and_draws_nothing(kind):
    stream = stream_class(kind)(KEY, cursor=7)
    for method, arguments, error, phrase in REFUSALS:
        with pytest.raises(error) as refusal:
            getattr(stream, method)(*arguments)
        assert phrase in str(refusal.value)
        assert stream.cursor == 7


@each_kind
def test_missing_spare_and_misnamed_arguments_are_type_errors(kind):
    stream = stream_class(kind)(KEY)
    for call in (
        lambda: stream.roll(),
        lambda: stream.roll(6, 6),
        lambda: stream.roll(n=6),
        lambda: stream.roll(6, sides=6),
        lambda: stream.rolls(6),
        lambda: stream.rolls(6, sides=6),
        lambda: stream.rolls(count=1, cont=2),
        lambda: stream.word(1),
        lambda: stream_class(kind)(),
    ):
        with pytest.raises(TypeError):
            call()
    assert stream.cursor == 0


@each_kind
def test_a_key_is_never_shown_and_nothing_can_be_assigned(kind):
    stream = stream_class(kind)(KEY, "chacha20", 3)
    assert repr(stream) == "<Stream chacha20 at cursor 3>"
    for wrong in (KEY.hex(), KEY[:-1]):
        with pytest.raises(RollbookError, match="derive_substream_seed") as refusal:
            stream_class(kind)(wrong)
        assert repr(wrong)[2:12] not in str(refusal.value)
    for name in ("key", "algorithm", "cursor"):
        with pytest.raises(AttributeError):
            setattr(stream, name, getattr(stream, name))


@each_kind
def test_fill_writes_its_own_cells_and_no_others(kind):
    faces = stream_class(kind)(KEY).rolls(6, 700)
    for part in (slice(1, 701), slice(5, 2105, 3), slice(1500, 100, -2)):
        whole, expected = np.zeros(2200, "i2"), np.zeros(2200, "i2")
        stream_class(kind)(KEY).fill(whole[part], 6)
        expected[part] = faces
        assert whole.tolist() == expected.tolist()
    unaligned = np.frombuffer(bytearray(8 * 700 + 1), "u8", offset=1)
    for cells in (unaligned, np.zeros((7, 100), "i4"), (ctypes.c_uint16 * 700)()):
        stream_class(kind)(KEY).fill(cells, 6)
        assert np.ravel(cells).tolist() == faces


@each_kind
def test_fill_lets_go_of_the_buffer(kind):
    cells = bytearray(3)
    stream_class(kind)(KEY).fill(cells, 6)
    cells.append(0)
    assert list(cells) == [6, 5, 3, 0]


@each_kind
def test_an_argument_may_resize_the_buffer_or_use_the_stream(kind):
    stream, cells, deck = stream_class(kind)(KEY), bytearray(5000), list(range(100))

    class Meddler:
        def __index__(self):
            del cells[2:], deck[2:]
            stream.rolls(6, 1000)
            stream.seek(0)
            return 6

    stream.fill(cells, Meddler())
    assert list(cells) == [6, 5]
    deck[:] = range(100)
    with pytest.raises(InvalidValueError, match="cannot take 6 of 2"):
        stream.sample(deck, Meddler())


class Crumbling(MutableSequence):
    """Loses its items at the first touch."""

    def __init__(self):
        self.items = list(range(50))

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        self.items.clear()
        return self.items[index]

    __setitem__ = __delitem__ = insert = None


@each_kind
def test_a_sequence_that_changes_under_a_call_gives_the_words_back(kind):
    stream = stream_class(kind)(KEY)
    for call in (stream.choice, stream.shuffle, lambda items: stream.sample(items, 3)):
        with pytest.raises(IndexError):
            call(Crumbling())
        assert stream.cursor == 0


@pytest.fixture
def restless():
    """Switch threads and collect garbage as often as Python can."""
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(1e-6)
    gc.set_threshold(1, 10**6, 10**6)
    yield
    sys.setswitchinterval(interval)
    gc.set_threshold(*thresholds)


def in_threads(*jobs):
    threads = [threading.Thread(target=job) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


@each_kind
def test_a_list_that_finalisers_and_threads_change_leaves_the_stream_sound(kind, restless):
    stream, deck, errors = stream_class(kind)(KEY), [], set()

    class Card:
        def __del__(self):
            deck.clear()

    def deal():
        for _ in range(300):
            deck.extend(Card() for _ in range(40))
            litter = Card()
            litter.cycle = litter
            del litter
            try:
                stream.shuffle(deck), stream.sample(deck, 5), stream.choice(deck)
            except Exception as error:
                errors.add(type(error))

    in_threads(deal, deal)
    assert errors <= {IndexError, InvalidValueError}
    assert stream.word() == stream_class("Python")(KEY, cursor=stream.cursor - 1).word()


@each_kind
@each_algorithm
def test_threads_share_out_the_words_with_none_lost_or_repeated(kind, algorithm, restless):
    stream, seen = stream_class(kind)(KEY, algorithm), []

    def draw():
        seen.extend([stream.word() for _ in range(5000)])

    in_threads(draw, draw, draw)
    alone = stream_class(kind)(KEY, algorithm)
    assert Counter(seen) == Counter(alone.word() for _ in range(15_000))


def test_the_extension_leaks_no_references_or_memory():
    make, card, sides = stream_class("C"), object(), np.int64(6)
    deck, cells = [card] * 600, bytearray(9)

    def work():
        stream = make(bytearray(KEY), np.str_("chacha20"), sides)
        stream.shuffle(deck), stream.choice(deck), stream.sample(deck[:9], 3)
        stream.rolls(sides, sides), stream.rolls(10**20, 1), stream.fill(cells, sides)
        stream.fork("a").__copy__().__reduce__(), stream.as_random(), stream.seek(2**40)
        for method, arguments, error, _ in REFUSALS[:-1]:
            try:  # noqa: SIM105
                getattr(stream, method)(*arguments)
            except error:
                pass

    def held_after(rounds):
        for _ in range(rounds):
            work()
        gc.collect()
        return [
            *map(sys.getrefcount, (card, sides, deck, cells, make))
        ], tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        references, memory = held_after(100)
        later_references, later_memory = held_after(400)
    finally:
        tracemalloc.stop()
    assert later_references == references
    assert later_memory - memory < 400 * 28  # less than one int a round
