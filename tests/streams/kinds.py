"""The two kinds of stream, for tests that hold for both."""

import pytest

from rollbook.streams import ALGORITHMS, derive_substream_seed, pure

KEY = derive_substream_seed("42", "game-1", "dice")

each_kind = pytest.mark.parametrize("kind", ["Python", "C"])
each_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)


def stream_class(kind):
    if kind == "Python":
        return pure.Stream
    try:
        from rollbook.streams._native import Stream
    except ModuleNotFoundError:
        pytest.skip("the extension is not built; install a C compiler, then install Rollbook again")
    return Stream
