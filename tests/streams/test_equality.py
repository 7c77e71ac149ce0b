"""The C stream against its definition in Python: values, cursors and errors."""

import array
import copy
import enum
import inspect
import pickle
from collections import deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook.errors import RollbookError
from rollbook.streams import ALGORITHMS
from tests.streams.kinds import KEY, each_algorithm, stream_class


class Die(enum.IntEnum):
    D6 = 6


class Deck(list):
    pass


EDGES = [1, 2, 6, 127, 128, 255, 256, 65_535, 65_536, 2**31 - 1, 2**31, 2**31 + 1, 3 * 2**30]
EDGES += [2**32 - 1, 2**32, 2**32 + 1, 2**63 - 1, 2**63, 2**63 + 1, 2**64, 2**64 + 1, 10**20]
ODDITIES = [0, -1, -(2**70), True, False, 6.0, float("nan"), "6", b"6", None, (), [6], {6}, {6: 6}]
ODDITIES += [Die.D6, np.int64(6), np.uint8(200), np.True_, np.array(6), np.array([6]), Fraction(6)]
CELLS = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">u2", "f8", "?"]

oddities = st.sampled_from(ODDITIES)
bounds = st.one_of(st.sampled_from(EDGES), st.integers(1, 100), st.integers(1, 2**33), oddities)
lengths = st.one_of(st.integers(0, 12), st.sampled_from([255, 256, 257, 512, 513, 624, 625, 1300]))
counts = st.one_of(lengths, lengths, st.sampled_from([10**8 + 1, 2**63, 10**30]), oddities)
cursors = st.one_of(st.integers(0, 3000), st.sampled_from([40_000, 2**63, 2**64]), oddities)
chances = st.one_of(
    st.floats(-0.1, 1.1),
    st.fractions(0, 1),
    st.sampled_from([0, 1, Decimal("0.5"), np.float32(0.5), np.float64(0.5)]),
    oddities,
)
containers = st.sampled_from([list, list, tuple, Deck, deque, set, np.array, lambda items: items])
sequences = st.one_of(
    st.builds(lambda kind, length: kind(range(length)), containers, lengths),
    st.text(max_size=5),
    oddities,
)
buffers = st.one_of(
    st.builds(np.zeros, lengths, st.sampled_from(CELLS)),
    st.builds(np.zeros, st.tuples(st.integers(0, 3), st.integers(0, 3)), st.sampled_from(CELLS)),
    st.builds(lambda code, n: array.array(code, [0] * n), st.sampled_from("bBhHiIlLqQd"), lengths),
    st.builds(bytearray, lengths),
    oddities,
)
PARAMETERS = {
    "word": {},
    "random": {},
    "below": {"n": bounds},
    "roll": {"sides": bounds},
    "rolls": {"sides": bounds, "count": counts},
    "fill": {"buffer": buffers, "sides": bounds},
    "chance": {"p": chances},
    "choice": {"items": sequences},
    "sample": {"items": sequences, "k": counts},
    "shuffle": {"items": sequences},
    "fork": {"label": st.one_of(st.text(max_size=3), st.just("\ud800"), oddities)},
    "seek": {"cursor": cursors},
}
calls = st.one_of(
    [
        st.tuples(st.just(method), st.tuples(*parameters.values()), st.integers(0, 2))
        for method, parameters in PARAMETERS.items()
    ]
)
keys = st.one_of(
    st.binary(min_size=32, max_size=32),
    st.binary(max_size=32).map(lambda tail: tail.rjust(32, b"\0")),  # seeds mt19937 more briefly
)


def outcome(stream, method, arguments, by_position):
    """Everything that can be seen of one call."""
    arguments, before = copy.deepcopy(arguments), stream.cursor
    named = list(zip(PARAMETERS[method], arguments, strict=True))[by_position:]
    try:
        result = getattr(stream, method)(*arguments[:by_position], **dict(reversed(named)))
    except RollbookError as error:
        assert stream.cursor == before
        result = type(error), str(error)
    if isinstance(result, type(stream)):
        result = result.key, result.algorithm, result.word()
    after = [each.tolist() if isinstance(each, np.ndarray) else each for each in arguments]
    return repr((result, after, stream))


@settings(max_examples=400)
@given(keys, st.sampled_from(ALGORITHMS), st.lists(calls, min_size=5, max_size=20))
def test_any_mix_of_calls_agrees(key, algorithm, script):
    python, native = (stream_class(kind)(key, algorithm) for kind in ("Python", "C"))
    for call in script:
        assert outcome(native, *call) == outcome(python, *call)
    assert copy.copy(native).word() == pickle.loads(pickle.dumps(python)).word() == native.word()


@each_algorithm
@pytest.mark.parametrize("sides", EDGES)
def test_every_edge_agrees_across_blocks_and_cells(algorithm, sides):
    python, native = (stream_class(kind)(KEY, algorithm) for kind in ("Python", "C"))
    script = [("roll", (sides,)), ("below", (sides,)), ("rolls", (sides, 700))]
    script += [("fill", (np.zeros(700, cell), sides)) for cell in CELLS]
    for method, arguments in script:
        assert outcome(native, method, arguments, 2) == outcome(python, method, arguments, 2)


@each_algorithm
def test_a_key_of_any_length_as_a_number_agrees(algorithm):
    for zeros in range(33):
        key = KEY[zeros:].rjust(32, b"\0")
        python, native = (stream_class(kind)(key, algorithm) for kind in ("Python", "C"))
        assert native.rolls(2**32, 630) == python.rolls(2**32, 630)


@given(
    st.one_of(keys, st.binary(max_size=40), st.just(bytearray(32)), oddities),
    st.one_of(st.sampled_from([*ALGORITHMS, "MT19937", "", "mt19937\0", "\ud800"]), oddities),
    st.one_of(cursors, st.sampled_from([2**32, 2**32 + 1, 2**63 - 1])),
)
def test_making_a_stream_agrees(key, algorithm, cursor):
    def made(kind):
        try:
            stream = stream_class(kind)(key, cursor=cursor, algorithm=algorithm)
        except RollbookError as error:
            return type(error), str(error)
        return stream.key, stream.algorithm, stream.cursor

    assert made("C") == made("Python")


def test_both_kinds_show_the_same_names_parameters_and_help():
    def face(kind):
        stream = stream_class(kind)(KEY)
        public = {name: getattr(stream, name) for name in dir(stream) if name[0] != "_"}
        return {
            name: (list(inspect.signature(value).parameters), value.__doc__)
            if callable(value)
            else value
            for name, value in public.items()
        }

    assert face("C") == face("Python")
