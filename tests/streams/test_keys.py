import enum
import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollbook.canonical import canonical
from rollbook.errors import InvalidTypeError, InvalidValueError
from rollbook.streams import derive_substream_seed
from rollbook.streams.keys import key_text


@given(st.text(), st.text(), st.text())
def test_a_key_is_the_hash_of_canonical_json(root, game, purpose):
    payload = canonical({"root_seed": root, "game_id": game, "purpose": purpose})
    assert derive_substream_seed(root, game, purpose) == hashlib.sha256(payload.encode()).digest()


def test_whole_numbers_and_enums_stand_for_their_text():
    number, name = enum.IntEnum("Number", {"A": 42}), enum.Enum("Name", {"A": "42"}, type=str)
    for value in (42, np.int64(42), number.A, name.A):
        text = key_text(value, "seed")
        assert (type(text), text) == (str, "42")
    assert key_text(-(2**70), "seed") == "-1180591620717411303424"


@pytest.mark.parametrize("value", [1.0, True, np.True_, None, b"42", ("a",)])
def test_other_types_are_refused_by_name(value):
    with pytest.raises(InvalidTypeError, match="game_id must be a string or a whole number"):
        derive_substream_seed("42", value, "dice")


def test_lone_surrogates_and_unprintably_long_numbers_are_refused():
    with pytest.raises(InvalidValueError, match="lone surrogate"):
        key_text("a\ud800", "seed")
    with pytest.raises(InvalidValueError, match="2000 bits"):
        key_text(10**5000, "seed")


def test_unicode_is_not_normalised():
    assert derive_substream_seed("\u00e9", "", "") != derive_substream_seed("e\u0301", "", "")


def test_a_clock_reading_as_a_seed_is_pointed_to_a_fresh_seed():
    with pytest.raises(InvalidTypeError, match="for a fresh seed, leave it out"):
        key_text(1.7e9, "seed")
    with pytest.raises(InvalidTypeError, match=r"the float 1\.5$"):
        key_text(1.5, "label")
