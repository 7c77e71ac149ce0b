import io

import pytest

from rollbook.play.menu import Quit, choose

MOVES = [
    f"move {n} from {a} to {b}" for n in range(1, 31) for a in "ABCDEFGHIJ" for b in ("Ash", "Eel")
]


@pytest.fixture
def pick(monkeypatch):
    def pick(labels, *lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return labels[choose(labels)]

    return pick


@pytest.mark.parametrize("typed", ["2", " 2. ", "#2", "２", "hold", "HOLD\r", "\ufeffhold", "ho"])
def test_an_option_is_picked_by_number_name_or_the_start_of_its_name(pick, typed):
    assert pick(["roll", "hold"], typed) == "hold"


def test_nonsense_and_numbers_out_of_range_pick_nothing(pick, capsys):
    assert pick(["roll", "hold"], "0", "3", "(", "9" * 5_000, "", "?", "1") == "roll"
    assert capsys.readouterr().out.count("No option fits") == 4


@pytest.mark.parametrize("stem", ["", "bid "])
def test_among_amounts_a_number_means_that_amount(pick, stem):
    labels = [f"{stem}{n}" for n in range(8)]
    assert pick(labels, "3") == f"{stem}3"
    assert pick(labels, "#3") == f"{stem}2"


def test_a_long_list_comes_a_page_at_a_time(pick, capsys):
    assert pick(MOVES, "", "600") == MOVES[-1]
    shown = capsys.readouterr().out
    assert shown.count("move ") == 40
    assert "21 to 40 of 600" in shown


def test_words_narrow_a_long_list_and_an_unseen_option_waits_for_enter(pick, capsys):
    assert pick(MOVES, "eel 3", "j", "") == "move 3 from J to Eel"
    assert "10 of 600 options" in capsys.readouterr().out
    with pytest.raises(Quit):
        pick(MOVES, "eel 3 j")


def test_q_leaves_unless_it_is_an_option(pick):
    with pytest.raises(Quit):
        pick(["queen", "king"], "q", "1")
    assert pick(["q", "k"], "q") == "q"
