import pickle

import pytest
from markdown_it import MarkdownIt

from rollbook import RandomnessService, RollbookError
from rollbook.dice import NotationError, roll
from tests.dice.sources import Always, Scripted


@pytest.mark.parametrize(
    ("text", "faces", "line"),
    [
        ("4d6k3+2 # Strength", [6, 1, 3, 5], "4d6kh3 (6, ~1~, 3, 5) + 2 = 16 # Strength"),
        ("2d6ro[fire]", [1, 4, 2], "2d6ro[fire] (~1r~, 2, 4) = 6"),
        ("1d6!", [6, 2], "1d6! (6!, 2) = 8"),
        ("2d6!!kh", [6, 5, 2], "2d6!!kh1 (6!+2, ~5~) = 8"),
        ("1d6!p", [6, 2], "1d6!p (6!, 2->1) = 7"),
        ("2d6min3", [1, 4], "2d6min3 (1->3, 4) = 7"),
        ("3d10>=6f1", [7, 1, 3], "3d10>=6f1 (7*, 1f, 3) = 0"),
        ("3dF", [1, 2, 3], "3dF (-1, 0, 1) = 0"),
        ("(1d4)d6", [2, 3, 4], "(1d4 (2))d6 (3, 4) = 7"),
        ("{2d4kh,1d8}kh", [1, 2, 8], "{~2d4kh1 (1, 2)~, 1d8 (8)}kh1 = 8"),
        ("{1d20+5,1d20}>=15", [10, 3], "{(1d20 (10) + 5)*, 1d20 (3)}>=15 = 1"),
        ("1d20+5>=15", [10], "1d20 (10) + 5 >= 15 = 1"),
    ],
)
def test_the_line_shows_every_die(text, faces, line):
    assert str(roll(text, Scripted(*faces))) == line


def test_json_has_the_canonical_text_the_line_and_the_comment():
    assert roll("D20 + 1 # Hit", Scripted(7)).to_json() == {
        "expression": "1d20+1",
        "total": 8,
        "text": "1d20 (7) + 1 = 8 # Hit",
        "comment": "Hit",
        "dice": [{"sides": 20, "face": 7, "value": 7, "kept": True, "term": 0}],
    }


def html(markdown):
    return MarkdownIt().enable("strikethrough").renderInline(markdown)


def test_markdown_strikes_dropped_dice_and_makes_the_total_bold():
    assert html(roll("3d6kh2>=4*2*3", Scripted(4, 1, 5)).markdown()) == (
        "3d6kh2&gt;=4 (4*, <s>1</s>, 5*) * 2 * 3 = <strong>12</strong>"
    )


def test_users_words_stay_words_in_markdown():
    words = "*a* _b_ `c` ~~d~~ <i>e</i> <http://f.test> &amp; \\"
    markdown = roll(f"1d6[{words}] # [g](h) @everyone", Scripted(1)).markdown()
    escaped = words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert html(markdown) == f"1d6[{escaped}] (1) = <strong>1</strong> # [g](h) @\u200beveryone"


def test_markdown_fits_any_limit_and_always_has_the_total():
    result = roll("500d6[fire]+500d8kh3 # " + "long " * 20, Always(3))
    for limit in [*range(8, 300, 3), 1_000, 2_000, 5_000]:
        markdown = result.markdown(limit=limit)
        assert len(markdown) <= limit
        assert "**1509**" in markdown
    assert "... 400 more" in result.markdown()
    assert "more" not in result.markdown(limit=10_000)
    with pytest.raises(RollbookError, match="from 8"):
        result.markdown(limit=7)


@pytest.mark.parametrize("text", ["1d6!", "1d6!!", "1d6rr6", "1000d6!p"])
def test_running_out_of_draws_is_an_error_not_a_shorter_result(text):
    source = Always(6)
    with pytest.raises(NotationError, match="10,000") as caught:
        roll(text, source)
    assert (caught.value.kind, source.draws) == ("limit", 10_000)


def test_the_last_draw_allowed_may_end_a_chain():
    assert roll("1d6!", Scripted(*[6] * 9_999, 1)).total == 59_995


@pytest.mark.parametrize("text", ["4d6kh3", "3d6!"])
def test_a_result_can_be_copied_and_holds_nothing_of_its_source(text):
    result = roll(text, RandomnessService("a secret").game("game")("dice"))
    saved = pickle.dumps(result)
    assert b"a secret" not in saved and b"rollbook.service" not in saved
    assert pickle.loads(saved) == result
    assert int(result) == result.total


def test_a_service_is_not_a_source_and_the_error_says_what_is():
    with pytest.raises(RollbookError, match=r"service\.game"):
        roll("1d6", RandomnessService("1"))
