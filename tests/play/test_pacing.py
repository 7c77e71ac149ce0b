import pytest

from rollbook.play.pacing import Pacer


@pytest.mark.parametrize("frame_times", [[1], [8], [16, 17, 17], [100], [3, 190, 7]])
def test_a_minute_is_the_same_ticks_at_any_frame_rate(frame_times):
    pacer, frames = Pacer(60), frame_times * (60_000 // sum(frame_times))
    assert sum(map(pacer.ticks_in, frames)) == 3_600


def test_a_stall_slows_the_game_and_does_not_skip_it():
    assert Pacer(60).ticks_in(30_000) == 15
