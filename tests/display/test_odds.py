import io
import json
from fractions import Fraction

import pytest
from rich.console import Console

from rollbook import RollbookError
from rollbook.dice import parse
from rollbook.display.odds import Questions, print_odds, print_odds_as_json
from rollbook.display.odds_plot import odds_figure, plot_odds
from rollbook.display.odds_rows import chances_in, rows_for
from rollbook.display.terminal import chance_text

SHAPES = [["5"], ["d%"], ["200d6"], ["-2d6!"], ["1d6!-1d6!"], ["1d500*10"], ["1d4", "1d10000"]]


def compared(*texts):
    return [(parse(text), parse(text).odds()) for text in texts]


def printed(*texts, width=80):
    console = Console(file=io.StringIO(), width=width)
    print_odds(compared(*texts), Questions(), console)
    return console.file.getvalue()


@pytest.mark.parametrize("texts", SHAPES, ids=" ".join)
def test_rows_are_few_and_each_holds_the_chance_that_it_names(texts):
    every = [odds for _, odds in compared(*texts)]
    rows = rows_for(every, 40)
    assert len(rows) <= 42
    for odds in every:
        chances = [chance or 0 for chance in chances_in(rows, odds)]
        assert sum(chances) == pytest.approx(1)
        for (low, high), chance in zip(rows, chances, strict=True):
            below = 0 if low is None else odds.at_most(low - 1)
            above = 0 if high is None else odds.at_least(high + 1)
            assert chance == pytest.approx(1 - below - above, abs=1e-11)


def test_equally_likely_totals_give_level_bins():
    odds = parse("1d600*3").odds()
    assert len({round(chance, 9) for chance in chances_in(rows_for([odds], 40), odds)}) == 1


def test_expressions_stand_side_by_side_on_one_scale():
    row = next(line for line in printed("1d4", "1d2").splitlines() if line.split()[:1] == ["1"])
    _, quarter, short, half, long = row.split()
    assert (quarter, half) == ("25.00%", "50.00%")
    assert len(short) == pytest.approx(len(long) / 2, abs=1)


@pytest.mark.parametrize("width", [40, 80])
def test_many_expressions_fit_the_terminal_with_nothing_cut(width):
    text = printed(*(f"{count}d4" for count in range(1, 8)), width=width)
    assert max(map(len, text.splitlines())) <= width
    assert "…" not in text and "17.50" in text


def test_a_label_is_not_read_as_markup():
    assert printed("1d2[/bold]", "1d2[red]").count("1d2[/bold]") == 3


def test_what_is_possible_is_never_shown_as_0_or_100_percent():
    tiny = Fraction(1, 10**400)
    assert [chance_text(c) for c in (0, tiny, 1 - tiny, 1)] == ["0%", "<0.01%", ">99.99%", "100%"]
    assert "100%" not in printed("1000d6kh1", "1d6")


def test_json_holds_fractions_of_any_length(capsys):
    print_odds_as_json(compared("{1000d1000kh1,1000d1000kh1}kh1>999"), Questions())
    exact = json.loads(capsys.readouterr().out)["odds"][0]["exact"]
    assert exact["pmf"]["0"].endswith("/1" + "0" * 6000)


def test_the_plot_draws_the_chances_and_the_chances_of_at_least():
    exactly, at_least = odds_figure(compared("1d4", "1d2")).axes
    assert [list(line.get_ydata()) for line in exactly.lines] == [[0.25] * 4, [0.5, 0.5, 0, 0]]
    assert list(at_least.lines[0].get_ydata()) == [1, 0.75, 0.5, 0.25]


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_the_same_odds_make_the_same_file_whatever_the_label(tmp_path, suffix):
    for name in "ab":
        plot_odds(compared("1d4[$\\oops$ 火]"), tmp_path / f"{name}.{suffix}")
    assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()


def test_a_plot_needs_a_known_format(tmp_path):
    with pytest.raises(RollbookError, match=r"\.png, \.svg or \.pdf"):
        plot_odds(compared("1d4"), tmp_path / "notes.txt")
    assert not list(tmp_path.iterdir())
