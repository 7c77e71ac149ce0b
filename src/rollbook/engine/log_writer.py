"""Writing a log's lines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rollbook.canonical import Json, canonical, to_json
from rollbook.engine.chain import Chain, Trace
from rollbook.engine.records import (
    FORMAT,
    FORMAT_VERSION,
    MAX_ACTIONS_A_LINE,
    MAX_LINE_CHARACTERS,
    Ending,
    Entry,
    Header,
)
from rollbook.errors import InvalidValueError


def log_lines(header: Header, entries: Iterable[Entry], ending: Ending) -> Iterator[str]:
    """The lines of one log, each with its line feed. `entries` is read as the lines are."""
    chain, trace = Chain(), Trace()

    def linked(line: dict[str, Json]) -> str:
        text = canonical({**line, "hash": chain.add(line)})
        if len(text) >= MAX_LINE_CHARACTERS:
            raise InvalidValueError(
                f"an action is over the limit of {MAX_LINE_CHARACTERS:,} characters; split it"
            )
        return text + "\n"

    yield linked({"format": FORMAT, "version": FORMAT_VERSION, **_present(to_json(header))})
    for group in _groups(entries, pack=header.ticks and not header.private):
        first, last = group[0], group[-1]
        line = {"n": first.number, "seat": first.seat}
        line |= _present({"after": first.after, "state_hash": last.state_hash})
        if len(group) == 1:
            trace.add((first.seat, first.action, first.outcome))
            outcome = {} if first.outcome is None else {"outcome": first.outcome}
            yield linked({**line, "action": first.action, **outcome})
        else:
            runs = _runs(group)
            for action, times in runs:
                trace.add((first.seat, action, None), times)
            yield linked({**line, "runs": runs})
    totals = {"end": True, "actions": trace.count, "trace_hash": trace.hexdigest()}
    yield linked({**totals, **_present(to_json(ending))})


def _present(fields: dict[str, Json]) -> dict[str, Json]:
    return {
        name: value for name, value in fields.items() if value is not None and value is not False
    }


def _groups(entries: Iterable[Entry], *, pack: bool) -> Iterator[list[Entry]]:
    """The entries of each line. A tick game's share one up to a checkpoint or an outcome."""
    group: list[Entry] = []
    for entry in entries:
        if group and (entry.seat != group[0].seat or entry.outcome is not None):
            yield group
            group = []
        group.append(entry)
        full = len(group) == MAX_ACTIONS_A_LINE
        if not pack or full or entry.outcome is not None or entry.state_hash:
            yield group
            group = []
    if group:
        yield group


def _runs(group: list[Entry]) -> list[list[Json]]:
    runs: list[list[Json]] = []
    previous = None
    for entry in group:
        text = canonical(entry.action)  # as text, since Python holds 1, 1.0 and True equal
        if text == previous:
            runs[-1][1] += 1
        else:
            runs.append([entry.action, 1])
        previous = text
    return runs
