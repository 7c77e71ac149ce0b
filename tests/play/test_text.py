from rollbook.play.text import brief, changes, inline, outline, scores


def test_a_view_is_laid_out_a_field_to_a_line():
    view = {"hand": ["ace", None], "table": {"pot": 3, "rows": [[1, 2], []]}, "name": ""}
    assert outline(view).splitlines() == [
        "hand: ace, -",
        'name: ""',
        "table:",
        "  pot: 3",
        "  rows: [1, 2], []",
    ]


def test_a_terminal_is_given_nothing_to_obey():
    hostile = "\x1b[2J\x9b\r\n\u202eé"
    assert inline({hostile: [hostile]}) == r"\x1b[2J\x9b\r\n\u202eé: [\x1b[2J\x9b\r\n\u202eé]"


def test_a_roll_reads_with_its_total_first_and_its_dice_together():
    dice = [{"face": 2, "sides": 6}, {"face": 6, "sides": 6, "exploded": True}]
    assert brief({"dice": dice, "total": 8}) == (
        "total: 8, dice (2): {face: [2, 6], sides: 6, exploded: [-, true]}"
    )


def test_changes_name_only_what_differs():
    before = {"a": 1, "b": {"c": [1, 2], "d": ["x"]}, "e": 5}
    after = {"a": 1, "b": {"c": [1, 3], "d": ["x", "y"]}, "f": None, "e": {"g": 1}}
    assert changes(before, after) == ["b.c[1] = 3", "b.d + y", "e = {g: 1}"]


def test_scores_mark_the_winner_and_ties():
    assert scores([1, 2], ["you"]) == "you: 1, seat 1: 2 (wins)"
    assert scores([2, 2], []) == "seat 0: 2 (ties), seat 1: 2 (ties)"
