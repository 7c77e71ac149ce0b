from collections import Counter

from scipy.stats import chisquare

from rollbook import replay
from rollbook.chance import Seed, list_of
from rollbook.games.touch_me_when import TOO_SOON, TouchMeWhen, round_generator
from tests.play.planted import played


def tapping(when, *taps):
    def player(match):
        yield "start"
        while not match.over:
            model = match.state.model
            if model.pair and when(model):
                yield from taps
            yield "tick"

    return player


def test_pairs_come_in_the_intended_mix():
    _, pairs = list_of(2_000, round_generator).step(Seed("pairs"))
    kinds = Counter((a.form == b.form, a.colour == b.colour) for a, b in pairs)
    seen = [kinds[True, True], kinds[True, False], kinds[False, True], kinds[False, False]]
    assert chisquare(seen, [700, 500, 500, 300]).pvalue > 0.001


def test_a_pair_is_dealt_each_second_after_one_to_get_ready():
    dealt_at = []

    def watcher(match):
        for action in tapping(lambda _: False)(match):
            yield action
            if match.state.model.pair and not match.state.model.age:
                dealt_at.append(match.state.tick)

    match = played(TouchMeWhen(pairs=4), watcher)
    assert (dealt_at, match.state.tick, match.result()) == ([60, 120, 180, 240], 300, [0])


def test_a_quick_right_tap_scores_by_key_or_click_and_replays():
    for tap in ("+space", [5, 5]):
        keen = tapping(lambda model: model.pair[0] == model.pair[1] and model.age == 18, tap)
        match = played(TouchMeWhen(), keen)
        assert match.result() == [90 * match.state.model.matches] != [0]
        assert replay(match.log_lines()).state == match.state


def test_tapping_on_everything_counts_once_a_pair_and_slips():
    model = played(TouchMeWhen(), tapping(lambda _: True, "+space", "-space")).state.model
    assert (model.hits, model.slips) == (model.matches, 40 - model.matches)
    assert model.score == 100 * model.hits - 50 * model.slips


def test_a_late_tap_is_not_held_against_the_next_pair():
    assert played(TouchMeWhen(), tapping(lambda m: m.age < TOO_SOON, "+space")).result() == [0]
