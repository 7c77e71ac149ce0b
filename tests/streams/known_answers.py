"""Work out the pinned cases again. It needs only the standard library, so any Python can run it."""

import json
import sys
from pathlib import Path

from rollbook.chance.rising import Pity, RisingChance
from rollbook.streams import ALGORITHMS, IMPLEMENTATION, Stream, derive_substream_seed


def answers(stream_class, key, algorithm):
    """The entry of tests/cases/streams.json for one key and algorithm."""

    def new_stream():
        return stream_class(bytes.fromhex(key), algorithm)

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


def later_answers(algorithm):
    """The entry of tests/streams/frozen.json: what is frozen on top of a stream's own methods."""
    key = derive_substream_seed("42", "game-1", "dice")

    def hits(chance, tries):
        stream, numbers = Stream(key, algorithm), []
        for number in range(1, tries + 1):
            chance, hit = chance.attempt(stream)
            numbers += [number] * hit
        return numbers

    random, deck = Stream(key, algorithm).as_random(), list(range(8))
    random.shuffle(deck)
    return {
        "shuffle": deck,
        "random": random.random(),
        "uniform": random.uniform(-2, 5),
        "getrandbits": [str(random.getrandbits(bits)) for bits in (0, 1, 32, 70)],
        "randbytes": random.randbytes(7).hex(),
        "randrange": [random.randrange(10), random.randrange(-5, 5), random.randrange(90, 0, -7)],
        "randint": [random.randint(1, 6), str(random.randint(0, 10**20))],
        "choice": random.choice("abcdefg"),
        "sample": [random.sample(range(52), 5), random.sample(range(10**9), 2)],
        "rising": hits(RisingChance("25%"), 40),
        "pity": hits(Pity("0.6%", soft=74, step="6%", hard=90), 400),
    }


def wrong_answers():
    def load(path):
        return json.loads((Path(__file__).parent / path).read_text(encoding="utf-8"))

    cases, frozen = load("../cases/streams.json"), load("frozen.json")
    for case in cases["substreams"]:
        key = derive_substream_seed(case["root_seed"], case["game_id"], case["purpose"])
        if key.hex() != case["key"]:
            yield case["payload"]
    for algorithm in ALGORITHMS:
        for case in cases["substreams"] + cases["raw_keys"]:
            if answers(Stream, case["key"], algorithm) != case[algorithm]:
                yield f"{algorithm} {case['key']}"
        for name, value in later_answers(algorithm).items():
            if value != frozen[algorithm][name]:
                yield f"{algorithm} {name}"


if __name__ == "__main__":
    report = {"minor": sys.version_info.minor, "implementation": IMPLEMENTATION}
    print(json.dumps({**report, "wrong": list(wrong_answers())}))
