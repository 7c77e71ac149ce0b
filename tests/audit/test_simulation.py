import json

import pytest

from rollbook import RollbookError
from rollbook.audit import simulate
from rollbook.luck import Bag


def test_by_default_every_kind_of_luck_is_run_and_recognised():
    trials = simulate("d6", rolls=1_500, seed="tests").trials
    names = ["pure", "bag", "mercy", "steady_eddie", "the_prodigy", "old_reliable"]
    assert [trial.name for trial in trials] == names
    assert [trial.report.verdict.looks_like for trial in trials] == [None, *names[1:]]


def test_each_mode_starts_from_the_same_seed_whatever_runs_beside_it():
    alone = simulate("2d6", "mercy", 200, seed=7)
    beside = simulate("2d6", ["bag", "Mercy"], 200, seed="7")
    assert beside.trials[1] == alone.trials[0]
    assert simulate("2d6", "mercy", 200, seed=8).trials != alone.trials


def test_a_fresh_seed_is_reported_and_repeats_the_run():
    first = simulate("d20", ["pure"], 50)
    assert simulate("d20", ["pure"], 50, first.seed) == first


def test_totals_are_counted_and_dropped_dice_audited():
    simulation = simulate("4d6kh3", [Bag(copies=2)], 300, "tests")
    assert simulation.trials[0].report.row(6).rolls == 1_200
    assert sum(simulation.trials[0].counts) == 300
    assert simulation.expected_mean == pytest.approx(15_869 / 1_296)
    bag = simulate("d4+1", ["bag"], 40, "tests")
    assert (bag.totals, bag.expected) == (("2", "3", "4", "5"), (10,) * 4)
    assert (bag.trials[0].counts, bag.trials[0].mean) == ((10,) * 4, 3.5)
    assert bag.trials[0].stdev == pytest.approx(1.25**0.5)


@pytest.mark.parametrize("expression", ["7", "d1", "-d1000", "d1000000", "3d6!", "100d1000kh50"])
def test_any_expression_gives_few_bars_and_finite_json(expression):
    saved = simulate(expression, ["The Prodigy", "cinematic"], 20, "tests").to_json()
    assert [trial["name"] for trial in saved["trials"]] == ["the_prodigy", "cinematic"]
    assert len(saved["totals"]) <= 120 and sum(saved["trials"][0]["counts"]) == 20
    json.dumps(saved, allow_nan=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("d6", ["lucky"], 10), "no mode called 'lucky'.*mercy.*the_prodigy"),
        (("d6", [], 10), "from 1 to 12"),
        (("d6", ["pure"], 0), "rolls must be 1 or more"),
        (("d6", ["pure"], 1_000_001), "limit of 1,000,000"),
        (("1000d6", ["pure", "bag"], 20_000), "at most 10,000 rolls"),
    ],
)
def test_what_cannot_be_run_is_refused_at_once(arguments, message):
    with pytest.raises(RollbookError, match=message):
        simulate(*arguments)
