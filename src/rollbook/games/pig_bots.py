"""Bots for Pig."""

from __future__ import annotations

import functools

from rollbook.errors import InvalidValueError
from rollbook.games.pig import Pig, View
from rollbook.streams import Stream

MAX_SOLVED_GOAL = 300
"""Solving takes time in proportion to the cube of the goal."""

_ROLL, _HOLD = ("roll",), ("hold",)


def hold(view: View, rng: Stream, *, at: int = 20, game: Pig, seat: int) -> tuple[str]:
    """Hold once `at` points are at stake, or sooner where that wins."""
    scores, _, at_stake, _ = view.table
    enough = at_stake >= at or scores[seat] + at_stake >= game.goal
    return _HOLD if enough and at_stake else _ROLL


def optimal(view: View, rng: Stream, *, game: Pig, seat: int) -> tuple[str]:
    """The best play for two. With more seats it plays as if against the leading rival alone."""
    scores, _, at_stake, _ = view.table
    if scores[seat] + at_stake >= game.goal:
        return _HOLD if at_stake else _ROLL
    rival = max((*scores[:seat], *scores[seat + 1 :]), default=0)
    return _HOLD if _holds(game.goal, scores[seat], rival) >> at_stake & 1 else _ROLL


@functools.cache
def win_chances(goal: int) -> list[list[float]]:
    """`[mine][theirs]`: the chance that the player about to start a turn wins, under best play."""
    if goal > MAX_SOLVED_GOAL:
        raise InvalidValueError(
            f"the optimal bot has a limit of {MAX_SOLVED_GOAL} on the goal; use a hold bot"
        )
    chances = [[0.0] * goal for _ in range(goal)]
    # Holding only raises a score, so a pair of scores depends on higher pairs, and on its own
    # mirror image, which a bust leads to.
    for high in reversed(range(goal)):
        behind = 0.8
        for low in reversed(range(high + 1)):
            ahead, behind = _solve_pair(chances[low][high:], chances[high][low:], behind)
            chances[high][low], chances[low][high] = ahead, behind
    return chances


def _solve_pair(
    after_first_holds: list[float], after_second_holds: list[float], guess: float
) -> tuple[float, float]:
    """Both players' chances, by Newton's method. It is exact once their choices stop changing."""
    while True:
        first, first_busts, _ = _best_turn(after_first_holds, guess)
        second, second_busts, _ = _best_turn(after_second_holds, first)
        step = (second - guess) / (1 - first_busts * second_busts)
        if abs(step) < 1e-13:
            return first, second
        guess += step


def _best_turn(after_hold: list[float], after_bust: float) -> tuple[float, float, int]:
    """The chance to win, the chance to bust, and a bit for each stake at which to hold.

    The arguments are the rival's chances: after each stake is banked, and after a bust.
    """
    # The chances with 1 to 6 more at stake. From the goal up, the game is won.
    w1 = w2 = w3 = w4 = w5 = w6 = 1.0
    b1 = b2 = b3 = b4 = b5 = b6 = 0.0
    holds = 0
    for stake in reversed(range(len(after_hold))):
        win = (1 - after_bust + w2 + w3 + w4 + w5 + w6) / 6
        if stake and 1 - after_hold[stake] > win:
            win, bust = 1 - after_hold[stake], 0.0
            holds |= 1 << stake
        else:
            bust = (1 + b2 + b3 + b4 + b5 + b6) / 6
        w6, w5, w4 = w5, w4, w3
        w3, w2, w1 = w2, w1, win
        b6, b5, b4 = b5, b4, b3
        b3, b2, b1 = b2, b1, bust
    return w1, b1, holds


@functools.cache
def _holds(goal: int, mine: int, theirs: int) -> int:
    rival = win_chances(goal)[theirs]
    return _best_turn(rival[mine:], rival[mine])[2]
