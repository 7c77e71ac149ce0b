"""Work out the pinned cases again. It needs only the standard library, so any Python can run it."""


def answers(new_stream):
    """The entry of tests/cases/streams.json for the stream that `new_stream()` starts."""

    def first(count, method, *arguments):
        stream = new_stream()
        values = [getattr(stream, method)(*arguments) for _ in range(count)]
        return values, stream.cursor

    deck = list(range(10))
    new_stream().shuffle(deck)
    awkward, awkward_cursor = first(10, "below", 2**31 + 1)
    wide, wide_cursor = first(3, "below", 10**20)
    return {
        "words": first(8, "word")[0],
        "word_10000": first(10_000, "word")[0][-1],
        "d6": first(10, "roll", 6)[0],
        "d20": new_stream().rolls(20, 10),
        "shuffle10": deck,
        "below_2147483649": {"values": awkward, "cursor": awkward_cursor},
        "below_10pow20": {"values": list(map(str, wide)), "cursor": wide_cursor},
        "floats": first(3, "random")[0],
    }
