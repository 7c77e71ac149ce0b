"""Seeking, copying and pickling."""

import copy
import pickle
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook.errors import InvalidValueError
from rollbook.streams import mt19937
from tests.streams.kinds import KEY, each_algorithm, each_kind, stream_class

_reference = random.Random(int.from_bytes(KEY, "big"))
MT_WORDS = [_reference.getrandbits(32) for _ in range(200_000)]


@each_kind
@settings(max_examples=30)
@given(st.lists(st.integers(0, 199_000) | st.integers(190_000, 193_000), max_size=12))
def test_mt19937_is_at_the_standard_librarys_word_after_any_seeks(kind, cursors):
    stream = stream_class(kind)(KEY)
    for cursor in cursors:
        stream.seek(cursor)
        assert [stream.word() for _ in range(630)] == MT_WORDS[cursor : cursor + 630]


@each_kind
@each_algorithm
def test_a_stream_can_be_walked_backwards_over_its_blocks_edges(kind, algorithm):
    stream = stream_class(kind)(KEY, algorithm, 100_000)
    words = [stream.word() for _ in range(2000)]
    for offset in reversed(range(2000)):
        stream.seek(100_000 + offset)
        assert stream.word() == words[offset]


def test_a_short_rewind_does_not_start_again_from_the_key(monkeypatch):
    stream, skipped = stream_class("Python")(KEY, cursor=190_000), []
    stream.word()
    monkeypatch.setattr(mt19937, "_skip", lambda generator, blocks: skipped.append(blocks))
    stream.seek(189_000)
    assert (stream.word(), skipped) == (MT_WORDS[189_000], [0])


@pytest.mark.parametrize("cursor", [2**32 - 5, 2**36 - 5, 2**63 - 1])
def test_chacha20_jumps_anywhere_and_carries_its_counter(cursor):
    python, native = (stream_class(kind)(KEY, "chacha20", cursor) for kind in ("Python", "C"))
    assert native.rolls(2**32, 300) == python.rolls(2**32, 300)
    assert native.cursor == python.cursor == cursor + 300


@each_kind
def test_chacha20s_counter_has_64_bits(kind):
    # The key stream of `openssl enc -chacha20` for a zero key and the IV 00000000 01000000 0...0.
    assert stream_class(kind)(bytes(32), "chacha20", 16 * 2**32).word() == 975025213


@each_kind
def test_mt19937s_seeks_cannot_add_up_to_more_than_the_limit(kind):
    stream = stream_class(kind)(KEY)
    stream.word()
    stream.seek(2**32 + 624)
    with pytest.raises(InvalidValueError, match="too far"):
        stream.seek(2**32 + 625)
    stream.seek(3)
    assert stream.word() == MT_WORDS[3]


def test_mt19937_past_the_limit_still_rewinds_and_copies():
    stream = stream_class("C")(KEY, cursor=2**32)
    faces = stream.rolls(6, 5000)
    stream.seek(2**32 + 100)
    assert copy.deepcopy(stream).rolls(6, 4900) == faces[100:]
    with pytest.raises(InvalidValueError, match="too far"):
        pickle.dumps(stream)  # it could not be opened again


@each_kind
@each_algorithm
@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_goes_on_alike_and_apart(kind, algorithm, duplicate):
    stream = stream_class(kind)(KEY, algorithm)
    stream.rolls(6, 700)
    twin = duplicate(stream)
    ahead = stream.rolls(20, 700)
    assert twin.cursor == 700
    assert twin.rolls(20, 700) == ahead


@each_algorithm
def test_both_kinds_write_one_pickle_and_either_opens_it(algorithm, monkeypatch):
    python, native = (stream_class(kind)(KEY, algorithm, 1000) for kind in ("Python", "C"))
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.dumps(python, protocol) == pickle.dumps(native, protocol)
    saved, word = pickle.dumps(native), native.word()
    script = (
        "import pickle, sys; stream = pickle.load(sys.stdin.buffer); "
        "print(sys.modules['rollbook.streams'].IMPLEMENTATION, stream.word())"
    )
    for pure, kind in (("1", "Python"), ("0", "C")):
        monkeypatch.setenv("ROLLBOOK_PURE", pure)
        output = subprocess.check_output([sys.executable, "-c", script], input=saved)
        assert output.decode().split() == [kind, str(word)]
