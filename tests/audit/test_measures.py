import pytest
from scipy import stats

from rollbook import RollbookError
from rollbook.audit import Audit
from rollbook.dice import parse
from tests.audit.rolling import faces, report_of, watched


def observed(measures):
    return [each.observed for each in measures]


@pytest.mark.parametrize("sides", [2, 6, 20, 100])
def test_the_fixed_test_matches_scipy(sides):
    rolls = faces("pure", sides, 900)
    counts = [rolls.count(face) for face in range(1, sides + 1)]
    row, expected = report_of(sides, rolls).row(sides), stats.chisquare(counts)
    assert observed(row.counts) == counts
    assert (row.chi_square, row.p_value) == pytest.approx((expected.statistic, expected.pvalue))
    assert row.df == sides - 1
    assert row.p_too_even == pytest.approx(1 - expected.pvalue, abs=0.04)


def test_totals_are_tested_against_their_exact_odds():
    rolls = [a + b for a, b in zip(faces("pure", 6, 720), faces("pure", 6, 720, "b"), strict=True)]
    expected = [20 * (6 - abs(total - 7)) for total in range(2, 13)]
    row = report_of("2D6", rolls).row("2d6")
    assert [each.expected for each in row.counts] == expected
    assert row.p_value == pytest.approx(stats.chisquare(observed(row.counts), expected).pvalue)
    assert (row.die, row.df, row.flagged, row.mean.expected) == ("2d6", 10, False, 7)
    assert row.longest_cold_streak.label == "rolls of 5 or less"
    assert report_of("2d6", [face + 1 for face in faces("pure", 11, 300)]).verdict.flagged


def test_rare_totals_are_merged_for_the_test_and_still_drawn():
    row = report_of("2d6", [*range(2, 13)] * 9).row("2d6")  # 99 rolls expect 2.75 twos
    assert (row.df, len(row.counts)) == (8, 11)


def test_an_exploding_die_can_pass_the_end_of_its_odds_but_not_land_in_a_hole():
    assert max(parse("d6!").odds().pmf) < 601
    assert report_of("d6!", [1, 601]).row("d6!").mean.observed == 301
    with pytest.raises(RollbookError, match="1d6! cannot total 6"):
        report_of("d6!", [6])


@pytest.mark.parametrize("name", [100, "100", "d100", " 1D100 ", "d%"])
def test_every_name_of_a_plain_die_is_that_die(name):
    assert report_of(name, [1]).dice[0].die == "d100"


def test_a_wide_expression_is_binned():
    row = report_of("3d100", [150]).dice[0]
    assert len(row.counts) == 20
    assert sum(each.expected for each in row.counts) == pytest.approx(1, abs=1e-3)


def test_too_few_rolls_get_no_p_value_and_say_so():
    assert report_of(6, faces("pure", 6, 30)).row(6).p_value is not None
    row = report_of(6, faces("pure", 6, 29), finished=True).row(6)
    assert (row.p_value, row.p_too_even) == (None, None)
    assert "too few rolls" in row.sentence


def test_five_heads_in_ten_is_not_too_even_and_a_bag_is():
    coin, bag = Audit(), Audit()
    coin.add_counts(2, {1: 5, 2: 5})
    bag.add_counts(6, dict.fromkeys(range(1, 7), 100))
    assert coin.report(finished=True).verdict.status == "no_sign"
    assert "more even than chance" in bag.report(finished=True).verdict.sentence


def test_runs_and_means_of_a_short_sequence():
    row = report_of(6, [6, 1, 2, 1, 2, 5, 3, 6, 1, 4]).row(6)
    assert (row.longest_drought.observed, row.longest_cold_streak.observed) == (6, 4)
    assert row.mean.observed == 3.1
    assert [each.rolls for each in row.after_lows] == [5, 2, 1, 2]
    assert observed(row.after_lows) == [3.4, 3, 1, 3.5]
    assert row.luck.recent[:3] == (1, -1, -0.6)
    assert row.luck.running[-1][:2] == (10, -1.6)


def test_an_unbent_die_has_the_gaps_that_are_expected_of_it():
    gaps = report_of(6, faces("pure", 6, 20_000)).row(6).gaps
    assert [each.label for each in gaps] == ["1", "2", "3", "4-6", "7-9", "10-11", "12+"]
    assert observed(gaps) == pytest.approx([each.expected for each in gaps], rel=0.1)


def test_each_kind_of_luck_shows_in_its_own_chart():
    def row(mode):
        return report_of(20, faces(mode, 20, 4_000)).row(20)

    def above(measures):
        return [each.observed > each.high + 0.5 for each in measures]

    assert row("bag").gaps[-1].observed == 0 < row("pure").gaps[-1].observed
    assert above(row("pure").after_lows) == [False] * 4
    assert above(row("mercy").after_lows) == [False, False, False, True]
    assert above(row("steady_eddie").after_lows)[:3] == [False, False, True]
    assert observed(row("the_prodigy").spells) == pytest.approx([7.175, 13.825, 10.5], abs=0.5)
    assert above(row("old_reliable").counts)[::10] == [False, True]


def test_the_prodigys_spells_are_marked_even_by_an_audit_that_came_late():
    service, early = watched("the_prodigy")
    service.resolve_dice("game", "die", 20, 3, player="red")
    late = Audit().attach(service)
    service.resolve_dice("game", "die", 20, 20, player="red")
    spells = early.report().row(20, "red").luck.spells
    assert spells[:2] == ("cold", "cold") and set(spells) == {"cold", "hot", "plain"}
    assert late.report().row(20, "red").luck.spells == spells[3:]


def test_luck_over_time_is_thinned_and_ends_at_the_last_roll():
    rolls = faces("pure", 6, 5_001)
    luck = report_of(6, rolls).row(6).luck
    assert len(luck.recent) == 60 and 32 <= len(luck.running) <= 64
    assert luck.running[-1].rolls == 5_001
    for point in luck.running:
        assert point.total == pytest.approx(sum(x - 3.5 for x in rolls[: point.rolls]) / 2.5)
