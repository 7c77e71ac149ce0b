"""What a crew may do, and what that changes. What then follows by itself is in rounds.py.

A refusal rests only on the table and on the crew's own secrets, so it gives nothing away.
"""

from __future__ import annotations

from typing import Any

from rollbook.errors import RuleError
from rollbook.games.lowwater import actions, box, rounds
from rollbook.games.lowwater.state import (
    Secrets,
    State,
    Table,
    floods_for,
    is_full,
    landings,
    put,
    reach,
)
from rollbook.service import GameRng


def apply(state: State, seat: int, action: Any, rng: GameRng) -> State:
    step = state.table.step
    if not (step in ("land", "move") and action == actions.wait()):
        state = _RULES[step](state, seat, *actions.numbers_of(action, step))
    return rounds.go_on(state, seat, rng)


def _bid(state: State, seat: int, coins: int) -> State:
    crew = state.table.crews[seat]
    if coins > crew.coins:
        raise RuleError("too few coins", f"bid at most {crew.coins}")
    if coins and crew.cards == box.GEAR_LIMIT:
        raise RuleError("no room for gear", f"a crew with {box.GEAR_LIMIT} cards must bid 0")
    return _keep_secret(state, seat, state.secrets[seat]._replace(bid=coins))


def _decoy(state: State, seat: int, site: int) -> State:
    _check_site(site)
    return _keep_secret(state, seat, state.secrets[seat]._replace(decoy=site))


def _land(state: State, seat: int, site: int, hands: int) -> State:
    table = state.table
    crew = table.crews[seat]
    _check_group(hands, crew.aboard)
    if hands > box.BOATLOAD:
        raise RuleError("the boat is too small", f"land at most {box.BOATLOAD} hands")
    if site not in landings(table, seat):
        raise RuleError("out of reach", "land by your harbour, or on shore where you have hands")
    _check_entry(table, seat, site)
    table = table._replace(
        crews=put(table.crews, seat, crew._replace(aboard=crew.aboard - hands)),
        hands=_add(table.hands, site, seat, hands),
    )
    return state._replace(table=table)


def _move(state: State, seat: int, start: int, end: int, hands: int) -> State:
    table = state.table
    _check_site(start)
    _check_group(hands, table.hands[start][seat])
    if end not in reach(table, seat, start):
        raise RuleError("out of reach", "move one site along, or two by barge")
    _check_entry(table, seat, end)
    moved = _add(_add(table.hands, start, seat, -hands), end, seat, hands)
    return state._replace(table=table._replace(hands=moved))


def _commit(state: State, seat: int, hands: int, gear: int) -> State:
    table, mine = state.table, state.secrets[seat]
    present = table.hands[table.contested[0]][seat]
    if hands > present:
        raise RuleError("too few hands", f"you have {present} there")
    if gear and gear not in mine.gear:
        raise RuleError("no such gear", "commit a card that you have, or 0 for none")
    return _keep_secret(state, seat, mine._replace(commitment=(hands, gear)))


_RULES: dict[str, Any] = {
    "bid": _bid,
    "decoy": _decoy,
    "land": _land,
    "move": _move,
    "commit": _commit,
}


def _check_site(site: int) -> None:
    if site not in box.SITES:
        raise RuleError("no such site", f"the sites are 0 to {box.SITES[-1]}")


def _check_group(hands: int, present: int) -> None:
    if not hands:
        raise RuleError("an empty group", 'send at least one hand, or play {"do": "wait"}')
    if hands > present:
        raise RuleError("too few hands", f"you have {present} there")


def _check_entry(table: Table, seat: int, site: int) -> None:
    if site in floods_for(table, seat):
        raise RuleError("the site is flooded", "it is dry again next round")
    if is_full(table, seat, site):
        raise RuleError("the site is full", "a site holds at most two crews")


def _keep_secret(state: State, seat: int, mine: Secrets) -> State:
    return state._replace(secrets=put(state.secrets, seat, mine))


def _add(
    hands: tuple[tuple[int, ...], ...], site: int, seat: int, count: int
) -> tuple[tuple[int, ...], ...]:
    return put(hands, site, put(hands[site], seat, hands[site][seat] + count))
