"""Logs store `total` and `dice`, and must replay for ever. These answers are never edited."""

import pytest

from rollbook import RandomnessService
from rollbook.dice import roll
from tests.dice.sources import Scripted


def die(sides, face, *flags, value=None, term=0, **label):
    fields = {"sides": sides, "face": face, "value": face if value is None else value}
    marks = {flag: True for flag in flags if flag != "dropped"}
    return {**fields, "kept": "dropped" not in flags, "term": term, **marks, **label}


# The text, the faces in the order drawn, the total, and the dice in pool order.
ANSWERS = [
    ("1d20+5", [12], 17, [die(20, 12)]),
    ("d%", [100], 100, [die(100, 100)]),
    ("0d6+1d4", [2], 2, [die(4, 2, term=1)]),
    ("2dF", [1, 3], 0, [die(3, 1, "fate", value=-1), die(3, 3, "fate", value=1)]),
    ("3d6kh1", [4, 2, 4], 4, [die(6, 4), die(6, 2, "dropped"), die(6, 4, "dropped")]),
    ("3d6kl1", [2, 4, 2], 2, [die(6, 2), die(6, 4, "dropped"), die(6, 2, "dropped")]),
    ("3d6dl1", [2, 4, 2], 6, [die(6, 2), die(6, 4), die(6, 2, "dropped")]),
    ("3d6dh1", [4, 2, 4], 6, [die(6, 4), die(6, 2), die(6, 4, "dropped")]),
    ("2d6ro", [1, 5, 1], 6, [die(6, 1, "dropped", "rerolled"), die(6, 1), die(6, 5)]),
    (
        "2d6rr<3",
        [1, 2, 2, 3, 4],
        7,
        [
            die(6, 1, "dropped", "rerolled"),
            die(6, 2, "dropped", "rerolled"),
            die(6, 3),
            die(6, 2, "dropped", "rerolled"),
            die(6, 4),
        ],
    ),
    (
        "2d6!",
        [6, 6, 6, 1, 2],
        21,
        [
            die(6, 6, "exploded"),
            die(6, 6, "exploded", "extra"),
            die(6, 1, "extra"),
            die(6, 6, "exploded"),
            die(6, 2, "extra"),
        ],
    ),
    ("1d6!o", [6, 6], 12, [die(6, 6, "exploded"), die(6, 6, "extra")]),
    (
        "1d6!p",
        [6, 6, 1],
        11,
        [
            die(6, 6, "exploded"),
            die(6, 6, "exploded", "extra", value=5),
            die(6, 1, "extra", value=0),
        ],
    ),
    (
        "2d6!!kl1",
        [6, 5, 2],
        5,
        [die(6, 6, "dropped", "exploded"), die(6, 2, "dropped", "extra"), die(6, 5)],
    ),
    ("1d6>=8!!", [6, 2], 1, [die(6, 6, "exploded", "success"), die(6, 2, "extra")]),
    ("1d6!!max8", [6, 5], 8, [die(6, 6, "exploded", value=8), die(6, 5, "extra", value=0)]),
    ("2d6kl1!", [6, 6, 3], 9, [die(6, 6, "exploded"), die(6, 3, "extra"), die(6, 6, "dropped")]),
    ("2d6kh1min4", [1, 2], 4, [die(6, 1, "dropped"), die(6, 2, value=4)]),
    ("1d6min3ro<3", [1], 3, [die(6, 1, value=3)]),
    ("1d6min3ro3", [1, 2], 2, [die(6, 1, "dropped", "rerolled", value=3), die(6, 2)]),
    (
        "1dFro",
        [1, 2],
        0,
        [die(3, 1, "dropped", "fate", "rerolled", value=-1), die(3, 2, "fate", value=0)],
    ),
    ("3d10>=6f1", [6, 1, 5], 0, [die(10, 6, "success"), die(10, 1, "failure"), die(10, 5)]),
    ("2d6kl1>=4", [6, 5], 1, [die(6, 6, "dropped"), die(6, 5, "success")]),
    (
        "(1d2)d(1d8)",
        [2, 5, 4, 3],
        7,
        [die(2, 2), die(8, 5, term=1), die(5, 4, term=2), die(5, 3, term=2)],
    ),
    (
        "{2d4,1d8}kh1",
        [1, 2, 4],
        4,
        [die(4, 1, "dropped"), die(4, 2, "dropped"), die(8, 4, term=1)],
    ),
    ("{1d4,1d8}kh1>=3", [3, 3], 1, [die(4, 3), die(8, 3, "dropped", term=1)]),
    (
        "(1d4[Cold]+1d6)[Fire]+1d8",
        [1, 2, 3],
        6,
        [die(4, 1, label="Cold"), die(6, 2, term=1, label="Fire"), die(8, 3, term=2)],
    ),
    ("1d6>1d4", [2, 3], 0, [die(6, 2), die(4, 3, term=1)]),
]


@pytest.mark.parametrize(("text", "faces", "total", "dice"), ANSWERS, ids=[a[0] for a in ANSWERS])
def test_the_total_and_dice_of_scripted_faces(text, faces, total, dice):
    source = Scripted(*faces)
    result = roll(text, source).to_json()
    assert (result["total"], result["dice"]) == (total, dice)
    assert not source.left


@pytest.mark.parametrize("mode", ["pure", "bag", "mercy", "cinematic"])
@pytest.mark.parametrize("text", ["4d6kh3+2d8", "(4d6kh3+2d8)/1"])
def test_a_roll_takes_the_faces_that_its_source_would_give_singly(mode, text):
    ours, twin = (RandomnessService("1", mode=mode).game("game")("dice") for _ in range(2))
    for _ in range(10):
        faces = [each.face for each in roll(text, ours).dice]
        assert faces == [twin.roll(sides) for sides in (6, 6, 6, 6, 8, 8)]
    assert ours.cursor == twin.cursor
