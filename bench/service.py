"""One die through the service, and a whole game through the engine."""

import functools
import random
from collections.abc import Iterator

import pyspiel

from bench.measure import best_times, duration, speed_ratio, verdict
from rollbook import Match, RandomnessService, create_mode
from rollbook.bots import create_bot, play_out
from rollbook.games.pig import Pig
from rollbook.personalities import PERSONALITIES

GAMES = 40


def run() -> Iterator[str]:
    modes = [
        ("Pure", "pure", 1.5),
        ("Bag", "bag", 0.4),
        ("Mercy", "mercy", 0.4),
        *(
            (f"Cinematic, {each.title}", create_mode("cinematic", cast={"red": each.name}), 0.4)
            for each in PERSONALITIES.values()
        ),
    ]
    for title, mode, target in modes:
        yield speed_ratio(
            f"resolve_die, {title}, against random.randint",
            'service.resolve_die("game-1", "combat", 6, player="red")',
            "random.randint(1, 6)",
            at_least=target,
            names={"service": RandomnessService("42", mode), "random": random},
        )
    plays = [_our_pig, _open_spiels_pig, functools.partial(_open_spiels_pig, weigh=True)]
    seconds = best_times("plays[0]()", "plays[1]()", "plays[2]()", names={"plays": plays})
    ours, *theirs = (total / play() for total, play in zip(seconds, plays, strict=True))
    for driver, peer in zip(("least", "generic"), theirs, strict=True):
        figure = f"{peer / ours:.2f}x ({duration(ours)} vs {duration(peer)})"
        work = f"a move of random Pig, against OpenSpiel's {driver} loop"
        yield verdict(work, figure, "0.6x", peer / ours >= 0.6)


def _our_pig() -> int:
    """Whole games, set-up included. Returns the moves made."""
    game = Pig()
    bots = [create_bot("random", game, seat) for seat in (0, 1)]
    return sum(play_out(Match(game, 2, seed), bots).actions for seed in range(GAMES))


def _open_spiels_pig(*, weigh: bool = False) -> int:
    """The same, with no views, log or rollback. A roll and its die count as one move.

    A loop for any game must `weigh` chance outcomes. The least one knows that the die is even.
    """
    game, source, moves = pyspiel.load_game("pig"), random.Random(1), 0
    choose, choose_weighted = source.choice, source.choices
    for _ in range(GAMES):
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.apply_action(choose(state.legal_actions()))
                moves += 1
            elif weigh:
                faces, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(choose_weighted(faces, chances)[0])
            else:
                state.apply_action(choose(state.chance_outcomes())[0])
    return moves
