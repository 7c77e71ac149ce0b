"""Replaying a log, and saying what that proved."""

from __future__ import annotations

import itertools
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from rollbook.canonical import Json, canonical, to_json
from rollbook.engine import (
    CutOffLogError,
    DivergedError,
    EditedLogError,
    Entry,
    Failure,
    LogError,
    Playback,
)
from rollbook.engine.program import START, TICK, TickGame
from rollbook.engine.shrink import Repeat, shrink
from rollbook.errors import InvalidValueError, RuleError
from rollbook.luck import Mode
from rollbook.luck.catalogue import mode_class
from rollbook.phrases import counted
from rollbook.play import daily
from rollbook.play.regression import regression_test
from rollbook.play.text import brief, inline, scores
from rollbook.printable import printable_lines
from rollbook.tracebacks import own_traceback

Report = dict[str, Json]

FAULTS = {EditedLogError: "edited", CutOffLogError: "cut-off", DivergedError: "diverged"}
FORGET_EVERY = 1_000


def review(
    path: Path,
    *,
    game: str | None,
    modes: Sequence[str],
    list_actions: bool,
    shrink_crash: bool,
    as_json: bool,
) -> int:
    """Replay the log, print what was found, and return the exit status."""
    own_modes = [mode_class(name) for name in modes]
    report: Report = {"file": str(path), "status": "verified"}
    listed: list[Report] = []
    try:
        playback = Playback(path, game, modes=own_modes)
        for row in _rows(playback, list_actions):
            if as_json:
                listed.append(row)
            else:
                print(_row_text(row))
        report |= _verified(playback) | _failure(playback)
        if shrink_crash:
            report["shrunk"] = _shrunk(playback, own_modes)
    except LogError as error:
        if type(error) not in FAULTS:
            raise InvalidValueError(printable_lines(f"{path}: {error}")) from error
        report |= _fault(error)
    if as_json:
        print(json.dumps(report | ({"entries": listed} if list_actions else {})))
    else:
        _print(report)
    return int(report["status"] != "verified")


def _rows(playback: Playback, wanted: bool) -> Iterator[Report]:
    entries = _entries(playback)
    if not wanted:
        for _ in entries:
            pass
    elif playback.log.header.ticks:
        for _, group in itertools.groupby(entries, _likeness):
            first, *rest = group
            yield _row(first) | {"times": 1 + len(rest)}
    else:
        yield from map(_row, entries)


def _entries(playback: Playback) -> Iterator[Entry]:
    for count, entry in enumerate(playback):
        if not count % FORGET_EVERY:
            playback.match.take_entries()  # so that memory stays constant
        yield entry


def _likeness(entry: Entry) -> str:
    return canonical((entry.seat, entry.action, entry.outcome, entry.after))


def _row(entry: Entry) -> Report:
    return {
        "number": entry.number,
        "private": entry.after is not None,
        "seat": entry.seat,
        "action": entry.action,
        "outcome": entry.outcome,
    }


def _row_text(row: Report) -> str:
    number = f"{'private ' if row['private'] else ''}{row['number']}"
    times = f" x {row['times']:,}" if row.get("times", 1) > 1 else ""
    outcome = "" if row["outcome"] is None else f"  ->  {brief(row['outcome'])}"
    return f"{number:>10}  seat {row['seat']}  {inline(row['action'])}{times}{outcome}"


def _verified(playback: Playback) -> Report:
    log, match = playback.log, playback.match
    header, day = log.header, daily.day_of(match)
    return {
        "game": header.game,
        "rules_version": header.rules_version,
        "options": header.options,
        "seats": header.seats,
        "seating": list(match.seating),
        "seed": match.seed,
        "commitment": header.commitment,
        "algorithm": header.algorithm,
        "mode": header.mode,
        "daily": day and {"day": day.isoformat(), "differs_in": daily.departures(match, day)},
        "actions": log.actions,
        "private_actions": log.private.actions if log.private else None,
        "result": match.result(),
        "trace_hash": log.trace_hash,
        "state_hash": match.state_hash(),
    }


def _failure(playback: Playback) -> Report:
    failure = playback.failure
    if failure is None:
        return {"failure": None}
    found = to_json(failure) | {"happens_again": None if failure.seat is None else False}
    try:
        playback.repeat_failure()
    except RuleError as refusal:
        found["refused"] = str(refusal)
    except Exception as error:
        now = {"error_now": Failure.of(error).error, "traceback": own_traceback(error)}
        return {"status": "crashed", "failure": found | {"happens_again": True} | now}
    return {"failure": found}


def _fault(error: LogError) -> Report:
    report: Report = {"status": FAULTS[type(error)], "line": error.line, "problem": error.problem}
    if isinstance(error, CutOffLogError):
        report["replayed"] = error.match and error.match.action_count()
    elif error.__cause__ is not None and not isinstance(error.__cause__, RuleError):
        report["traceback"] = own_traceback(error.__cause__)
    return report


def _shrunk(playback: Playback, modes: Sequence[type[Mode]]) -> Report:
    game = playback.match.game
    shrunk = shrink(playback.log, game, modes=modes)

    def size(steps: list[Repeat]) -> Report:
        inputs = (step.times for step in steps if step.action not in (START, TICK))
        return {
            "actions": sum(step.times for step in steps),
            "inputs": sum(inputs) if isinstance(game, TickGame) else None,
        }

    return {
        "before": size(shrunk.original),
        "after": size(shrunk.steps),
        "finished": shrunk.finished,
        "steps": to_json(shrunk.steps),
        "test": regression_test(shrunk, modes),
    }


def _print(report: Report) -> None:
    if "problem" in report:
        _warn(*_fault_lines(report))
    elif "shrunk" in report:
        # The test is all that goes to standard output, so that it can be sent to a file.
        _warn(*_failure_lines(report["failure"]), "", _shrunk_line(report["shrunk"]), "")
        print(report["shrunk"]["test"], end="")
    else:
        print(f"{inline(report['file'])} replays: every outcome and hash in it was seen again.")
        for name, text in _facts(report):
            print(f"  {name:<12}{text}")
        if report["failure"] is not None:
            print("", *_failure_lines(report["failure"]), sep="\n")


def _warn(*lines: str) -> None:
    sys.stdout.flush()
    print(*lines, sep="\n", file=sys.stderr)


def _facts(report: Report) -> Iterator[tuple[str, str]]:
    options = {name: value for name, value in report["options"].items() if value is not None}
    version = f"rules version {inline(report['rules_version'])}"
    yield "game", f"{inline(report['game'])}, {version}"
    if options:
        yield "options", inline(options)
    yield "seed", inline(report["seed"])
    if report["commitment"]:
        yield "commitment", f"{report['commitment']}, which this seed matches"
    mode = report["mode"]
    parameters = f" ({inline(mode['parameters'])})" if mode["parameters"] else ""
    yield "dice", f"{report['algorithm']}, {inline(mode['name'])}{parameters} at the start"
    if report["daily"]:
        day, differs = report["daily"]["day"], " and ".join(report["daily"]["differs_in"])
        usual = f"the daily run of {day}"
        yield "daily", f"NOT {usual}: its seed, with other {differs}" if differs else usual
    if report["seating"] != sorted(report["seating"]):
        yield "seating", f"a rematch: the seats hold players {inline(report['seating'])}"
    private = report["private_actions"]
    yield (
        "actions",
        f"{report['actions']:,}" + ("" if private is None else f" public, {private:,} private"),
    )
    result = report["result"]
    yield "result", "the game was not over" if result is None else scores(result, ())
    yield "trace hash", report["trace_hash"]
    yield "state hash", report["state_hash"]


def _failure_lines(failure: Report) -> Iterator[str]:
    error = inline(failure["error"])
    if failure["seat"] is None:
        yield f"It ends in a failure, as recorded: {error}"
    else:
        played = f"seat {failure['seat']} played {inline(failure['action'])}"
        yield f"It ends in a crash, when {played}: {error}"
    if failure["happens_again"]:
        same = failure["error_now"] == failure["error"]
        yield "That happens again:" if same else "It still crashes, with another message:"
        yield failure["traceback"]
    elif "refused" in failure:
        yield f"That no longer happens: the action is now refused ({inline(failure['refused'])})."
    elif failure["seat"] is not None:
        yield "That no longer happens."


def _fault_lines(report: Report) -> Iterator[str]:
    if "traceback" in report:
        yield report["traceback"]
    yield printable_lines(f"{report['file']}: line {report['line']}: {report['problem']}")
    if report.get("replayed") is not None:
        yield f"Up to the cut it replays: {counted(report['replayed'], 'action')}."
    elif "replayed" in report:
        yield "Nothing was replayed: the log is sealed, and its seed was in the missing end."


def _shrunk_line(shrunk: Report) -> str:
    def size(part: Report) -> str:
        inputs = "" if part["inputs"] is None else f" ({counted(part['inputs'], 'input')})"
        return counted(part["actions"], "action") + inputs

    limit = "" if shrunk["finished"] else ", where the search reached its limit"
    return f"Shrunk from {size(shrunk['before'])} to {size(shrunk['after'])}{limit}. As a test:"
