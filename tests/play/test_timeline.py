import itertools

from rollbook.engine import Playback
from rollbook.games.star_catch import StarCatch
from rollbook.play.timeline import Timeline
from tests.play.planted import chase_stars, played


def test_seeking_anywhere_gives_the_state_that_play_had_then():
    states = []

    def noting(match):
        states.append(match.state)
        for action in chase_stars(match):
            yield action
            states.extend([match.state] * (action == "tick"))

    timeline = Timeline(Playback(played(StarCatch(seconds=10), noting).log_lines()))
    assert (timeline.start, timeline.last) == (50, 650)
    for moment in [1, 650, 0, 120, 119, 240, 241, 500, 499, 9_999, -5]:
        timeline.seek(moment)
        assert timeline.match.state == states[max(0, min(650, moment))]


def test_a_cut_off_log_can_be_watched_up_to_the_cut():
    lines = played(StarCatch(seconds=30), chase_stars).log_lines()
    timeline = Timeline(Playback(itertools.islice(lines, 2)))
    timeline.seek(timeline.last)
    assert (timeline.match.action_count(), timeline.warning) == (600, "The log is cut off here.")
