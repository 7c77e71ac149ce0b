import array
import copy
import gc
import json
import pickle
import sys
import tracemalloc
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import pytest

from rollbook import RandomnessService, RollbookError, Stream, derive_substream_seed
from rollbook.luck.catalogue import MODES
from tests.luck.no_repeats import NoRepeats


def use(service):
    rng = service.game("g")
    return [
        service.resolve_dice("g", "combat", 6, 7, player="red"),
        service.resolve_die(7, "loot", 1_000),
        rng("die", 1).roll(20),
        rng("deck").sample(range(52), 3),
    ]


def test_a_stream_depends_on_its_names_and_not_on_other_draws():
    busy = RandomnessService(42)
    use(busy)
    expected = Stream(derive_substream_seed("42", "g", "p")).rolls(20, 9)
    assert busy.resolve_dice("g", "p", 20, 9) == expected


def test_services_without_a_seed_get_256_fresh_bits():
    first, second = RandomnessService(), RandomnessService()
    assert first.root_seed != second.root_seed
    assert len(bytes.fromhex(first.root_seed)) == 32
    assert first.root_seed not in repr(first) + repr(first.game("g")) + repr(first.game("g")("p"))


def test_player_selects_counters_and_rng_selects_the_stream_too():
    one, other = RandomnessService(1, "bag"), RandomnessService(1, "bag")
    assert one.game("g")("die", "red").rolls(6, 9) == other.resolve_dice(
        "g", "die/red", 6, 9, "red"
    )
    faces = [one.resolve_die("g", "shared", 6, player=turn % 2) for turn in range(12)]
    assert sorted(faces[::2]) == sorted(faces[1::2]) == [1, 2, 3, 4, 5, 6]
    assert one.stream("g", "shared").cursor == 12


def test_the_most_specific_mode_wins():
    service = RandomnessService(1, "mercy")
    service.set_mode("bag", game_id="g", purpose="die")
    service.set_mode("cinematic", purpose="die/red")
    service.set_mode("pure", game_id="g")
    asked = [("g", "die"), ("g", "die/blue"), ("g", "die/red/x"), ("g", "dice"), ("h", "die")]
    names = [service.mode_for(*each).name for each in asked]
    assert names == ["bag", "bag", "cinematic", "pure", "mercy"]


def test_setting_a_mode_restarts_only_the_counters_that_it_governs():
    service = RandomnessService(1, "bag")
    held = service.game("g")("a")
    held.roll(6), service.resolve_die("g", "b", 6)
    service.set_mode("bag", "g", "a")
    assert [row["purpose"] for row in service.referee_snapshot()["counters"]] == ["b"]
    assert sorted(held.rolls(6, 6)) == [1, 2, 3, 4, 5, 6]


def test_only_dice_pass_through_the_mode():
    bent, raw = (
        RandomnessService(1, "cinematic").game("g")("p"),
        RandomnessService(1).stream("g", "p"),
    )
    for call in (lambda s: s.below(6), lambda s: s.choice("abc"), lambda s: s.random()):
        assert call(bent) == call(raw)
    bent.roll(6)
    assert bent.cursor == raw.cursor + 3


@pytest.mark.parametrize("mode", MODES)
def test_fill_gives_what_rolls_gives(mode):
    cells = array.array("B", bytes(50))
    RandomnessService(1, mode).game("g")("p").fill(cells, 6)
    assert list(cells) == RandomnessService(1, mode).resolve_dice("g", "p", 6, 50)


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ([6, 0, 1], {"a": 6, "c": 1}),
        ([0.1, 0.25, 0], {"a": 2, "b": 5}),
        ([Fraction(1, 3), Decimal("0.5"), 1], {"a": 2, "b": 3, "c": 6}),
        (None, {"a": 1, "b": 1, "c": 1}),
    ],
)
def test_every_face_of_a_draw_gives_each_weight_exactly(weights, expected):
    service, faces = RandomnessService(1, "bag"), sum(expected.values())
    assert Counter(service.resolve_draw("g", "p", "abc", weights) for _ in range(faces)) == expected


@pytest.mark.parametrize("mode", [*MODES, NoRepeats(2)])
@pytest.mark.parametrize("algorithm", ["mt19937", "chacha20"])
def test_snapshots_copies_and_pickles_go_on_where_the_service_stood(mode, algorithm):
    service = RandomnessService("42", mode, algorithm)
    service.set_mode("mercy", "g", "die")
    use(service)
    saved = json.loads(json.dumps(service.referee_snapshot()))
    twins = [
        RandomnessService.restore(saved, modes=[NoRepeats]),
        copy.copy(service),
        copy.deepcopy(service),
        pickle.loads(pickle.dumps(service)),
    ]
    expected = [use(service) for _ in range(4)]
    for twin in twins:
        assert [use(twin) for _ in range(4)] == expected


def test_an_object_that_holds_dice_pickles_with_its_service():
    service = RandomnessService(1, "bag")
    held = (service, service.game("g"), service.game("g")("p", 1))
    held[2].roll(6)
    twin, rng, source = pickle.loads(pickle.dumps(held))
    assert source is rng("p", 1) is twin.game("g")("p", 1)
    assert source.rolls(6, 9) == held[2].rolls(6, 9)


def test_a_snapshot_never_imports_the_mode_that_it_names():
    snapshot = RandomnessService(1).referee_snapshot()
    snapshot["modes"][0]["mode"]["name"] = "this:Zen"
    with pytest.raises(RollbookError, match="no mode called"):
        RandomnessService.restore(snapshot)
    with pytest.raises(RollbookError, match="no mode called"):
        RandomnessService(1).game("g").set_mode("this:Zen")
    assert "this" not in sys.modules


@pytest.mark.parametrize(
    ("snapshot", "message"),
    [({}, "'version' is missing"), ("text", "not a snapshot"), ({"version": 2}, "upgrade")],
)
def test_what_is_not_a_snapshot_is_refused(snapshot, message):
    with pytest.raises(RollbookError, match=message):
        RandomnessService.restore(snapshot)


def test_a_server_that_releases_its_games_does_not_grow():
    service = RandomnessService(1, "bag")

    def play(games):
        for game in games:
            service.set_mode("mercy", game, "die")
            service.game(game)("die", 0).roll(6), service.resolve_die(game, "loot", 6)
            service.release(game)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        settled = play(range(100))
        assert play(range(100, 600)) - settled < 5_000
    finally:
        tracemalloc.stop()
    assert service.referee_snapshot() == RandomnessService(1, "bag").referee_snapshot()


@pytest.mark.parametrize("mode", MODES)
def test_an_observer_sees_every_die_and_changes_none(mode):
    watched, seen = RandomnessService(1, mode), []
    held = watched.game("g")("p", "red")
    watched.attach(seen.append)
    faces = [held.roll(6), *held.rolls(6, 3), held.draw(range(1, 7))]
    watched.detach(seen.append)
    after = held.roll(6)
    assert [face for rolled in seen for face in rolled.faces] == faces
    assert seen[0][:4] == ("g", "p/red", "red", 6)
    assert [*faces, after] == RandomnessService(1, mode).game("g")("p", "red").rolls(6, 6)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "call",
    [
        lambda s: s.resolve_die("g", "p", 0),
        lambda s: s.resolve_die("g", "p", 6.0),
        lambda s: s.resolve_die("g", "p", True),
        lambda s: s.resolve_die(7.0, "loot", 6),
        lambda s: s.resolve_die("g", ["p"], 6),
        lambda s: s.resolve_dice("g", "p", 6, -1),
        lambda s: s.resolve_dice("g", "p", 6, 10**12),
        lambda s: s.game("g")("die", True).roll(20),
        lambda s: s.game("g")("\ud800"),
        lambda s: s.resolve_draw("g", "p", {"a", "b"}),
        lambda s: s.resolve_draw("g", "p", []),
        lambda s: s.resolve_draw("g", "p", "ab", [1]),
        lambda s: s.resolve_draw("g", "p", "ab", [0, 0]),
        lambda s: s.resolve_draw("g", "p", "ab", [2, -1]),
        lambda s: s.resolve_draw("g", "p", "ab", [1, float("inf")]),
        lambda s: s.resolve_draw("g", "p", "ab", [1, "2"]),
        lambda s: s.game("g")("p").fill(bytearray(4), 300),
    ],
)
def test_bad_input_is_refused_and_draws_nothing(mode, call):
    service = RandomnessService(1, mode)
    use(service), service.resolve_die("g", "p", 6), service.resolve_die("g", "p", 1)
    before = service.referee_snapshot()
    with pytest.raises(RollbookError):
        call(service)
    assert service.referee_snapshot() == before


def test_a_mode_that_gives_an_impossible_face_is_named():
    class FromZero(NoRepeats):
        def pick(self, source, sides, player, counters):
            return 0 if counters else 1

    service = RandomnessService(1, FromZero())
    service.resolve_die("g", "p", 6)
    with pytest.raises(RollbookError, match="no_repeats gave"):
        service.resolve_die("g", "p", 6)
