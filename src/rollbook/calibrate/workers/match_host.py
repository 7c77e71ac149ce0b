"""Playing a game that keeps Rollbook's contract."""

from __future__ import annotations

import functools
import inspect
import traceback
from collections.abc import Mapping, Sequence
from typing import Any

from rollbook.bots import Bot, create_bot, play_out
from rollbook.calibrate.design import Block
from rollbook.calibrate.errors import StudyError
from rollbook.calibrate.records import Description, Ended, checked_count, checked_scores
from rollbook.calibrate.settings import MAX_SEATS, Study, choices, parameters_of, read_factors
from rollbook.canonical import Json
from rollbook.engine import Failure, Match, create_game
from rollbook.engine.game import as_tuples, usual_seats
from rollbook.errors import InvariantError, shown
from rollbook.luck import create_mode


class MatchHost:
    def __init__(self, study: Study, kind: Any) -> None:
        self._study, self._kind = study, kind
        self._game = game = create_game(kind, study.options)
        self._factors: Mapping[str, Json] = {}
        self._mode = create_mode(study.mode["name"], **parameters_of(study.mode, "name"))
        self._bot = functools.cache(self._create_bot)
        for bot in range(len(study.bots)):
            self._bot(bot, 0)  # a wrong name or parameter is refused before any game
        check = getattr(game, "check", None)
        self.description = Description(
            name=game.name,
            version=game.version,
            seats=study.seats or usual_seats(game),
            factors=_factors(study, game),
            boundary_enforced=True,
            invariants=None if check is None else " ".join((inspect.getdoc(check) or "").split()),
        )
        if self.description.seats > MAX_SEATS:
            raise StudyError(f"a study has a limit of {MAX_SEATS} seats; set fewer with --seats")
        # So is a factor that is not one of the game's options.
        seats = range(self.description.seats)
        factors = self.description.factors.items()
        self._set_up({name: [each[seat % len(each)] for seat in seats] for name, each in factors})

    def play(self, block: Block, bots: Sequence[int]) -> Ended:
        self._set_up(block.factors)
        try:
            match = Match(self._game, len(bots), block.seed, mode=self._mode, check=True)
        except InvariantError as error:
            return Ended("invariant", error=Failure.of(error).error, details=traceback.format_exc())
        players = [self._bot(bot, seat) for seat, bot in enumerate(bots)]
        played = play_out(match, players, max_actions=self._study.max_actions)
        status, failure, cause = played.status, played.failure, played.error
        scores = rounds = None
        if failure is None:
            try:
                scores = checked_scores(match.result(), len(bots))
                if hasattr(self._game, "rounds"):
                    rounds = checked_count(self._game.rounds(match.state), "rounds")
            except Exception as error:
                status, failure, cause, scores = "exception", Failure.of(error), error, None
        by_seat = [
            {
                "turns": each.turns,
                "first_candidates": each.first_candidates,
                "deepest": each.deepest,
                "reasons": {str(reason): count for reason, count in each.reasons.items()},
            }
            for each in played.rejections
        ]
        return Ended(
            status,
            scores,
            failure.error if failure else None,
            played.actions,
            rounds,
            by_seat,
            match.trace_hash(),
            match.state_hash(),
            _log(match, failure) if failure else None,
            "".join(traceback.format_exception(cause)) if cause else None,
        )

    def close(self) -> None:
        pass

    def _set_up(self, factors: Mapping[str, Json]) -> None:
        if factors != self._factors:
            values = {name: as_tuples(each) for name, each in factors.items()}
            self._game = create_game(self._kind, {**self._study.options, **values})
            self._factors = factors
            self._bot.cache_clear()

    def _create_bot(self, bot: int, seat: int) -> Bot:
        entry = list(self._study.bots.values())[bot]
        return create_bot(entry["bot"], self._game, seat, parameters_of(entry, "bot"))


def _log(match: Match, failure: Failure) -> str | None:
    try:
        return "".join(match.log_lines(whole=True, failure=failure))
    except Exception:  # the game's `result` is what failed, and a log ends with it
        return None


def _factors(study: Study, game: Any) -> dict[str, list[Json]]:
    factors = study.factors
    if not isinstance(factors, dict):
        declared = getattr(game, "factors", {})
        if not isinstance(declared, Mapping):
            raise StudyError(f"{game.name}.factors must map each option to the values it can take")
        free = [name for name in declared if name not in study.options]
        names = free if factors is None else factors
        if unknown := [name for name in names if name not in declared]:
            raise StudyError(
                f"{game.name} has no factor {shown(unknown[0])}; {choices(unknown[0], declared)}"
            )
        factors = read_factors({name: declared[name] for name in names})
        assert isinstance(factors, dict)
    if both := [name for name in factors if name in study.options]:
        raise StudyError(f"{both[0]} is both a factor and a fixed option; drop one of the two")
    return factors
