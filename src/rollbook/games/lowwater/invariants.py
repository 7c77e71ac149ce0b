"""What must be true after every action."""

from __future__ import annotations

from rollbook.errors import InvariantError
from rollbook.games.lowwater import box
from rollbook.games.lowwater.state import State

_ALL_TIDES = sorted(box.TIDES)


def check(state: State) -> None:
    table = state.table
    gear = [*state.gear_deck, *table.used_gear]
    for seat, ashore in enumerate(zip(*table.hands, strict=True)):
        crew, cards = table.crews[seat], state.secrets[seat].gear
        hands = (crew.aboard, crew.resting, *ashore)
        if sum(hands) != box.HANDS or min(hands) < 0:
            raise InvariantError(f"seat {seat} does not have {box.HANDS} hands: {hands}")
        if crew.coins < 0:
            raise InvariantError(f"seat {seat} has {crew.coins} coins")
        if not crew.cards == len(cards) <= box.GEAR_LIMIT:
            raise InvariantError(f"seat {seat} shows {crew.cards} gear cards and has {len(cards)}")
        gear += cards
    if sorted(gear) != sorted(box.GEAR):
        raise InvariantError(f"the gear cards are {sorted(gear)}")
    if sorted(table.tides + state.tide_deck) != _ALL_TIDES:
        raise InvariantError("a tide card was lost or made")
    for site, row in enumerate(table.hands):
        if len(row) - row.count(0) > 2:
            raise InvariantError(f"site {site} holds more than two crews")
