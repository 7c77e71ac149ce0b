"""What comes in the box: the map, the cards, the factions and the numbers on the rule sheet.

Sites 0 to 7 are the shore, a ring. Sites 8 to 11 are the wrecks inside it.

        0   1
    7   8   9   2
    6  11  10   3
        5   4
"""

from __future__ import annotations

from typing import NamedTuple

SITES = range(12)
SHORE = range(8)
WRECKS = range(8, 12)
NEIGHBOURS = (
    *((1, 7, 8), (0, 2, 9), (1, 3, 9), (2, 4, 10), (3, 5, 10), (4, 6, 11), (5, 7, 11), (0, 6, 8)),
    *((0, 7, 9, 11), (1, 2, 8, 10), (3, 4, 9, 11), (5, 6, 8, 10)),
)
WITHIN_TWO = tuple(
    tuple(sorted({*near, *(far for each in near for far in NEIGHBOURS[each])} - {site}))
    for site, near in enumerate(NEIGHBOURS)
)
HARBOURS = {1: (7, 0, 1), 2: (0, 1, 2), 3: (2, 3, 4), 4: (3, 4, 5), 5: (4, 5, 6), 6: (6, 7, 0)}
"""The shore sites that each harbour's boats can always reach."""


class Tide(NamedTuple):
    floods: tuple[int, int]
    drift: int
    """The site where extra cargo washes up."""


# Each site floods on two cards and gets the drift on one.
TIDES = (
    *(Tide((0, 4), 9), Tide((1, 5), 8), Tide((2, 6), 10), Tide((3, 7), 11)),
    *(Tide((0, 10), 2), Tide((1, 11), 3), Tide((2, 11), 4), Tide((3, 8), 5)),
    *(Tide((4, 8), 6), Tide((5, 9), 7), Tide((6, 9), 0), Tide((7, 10), 1)),
)
CONTRACTS = ((0, 9), (1, 8), (2, 10), (3, 9), (4, 11), (5, 10), (6, 8), (7, 11))
"""A shore site, and a wreck two steps from it."""
GEAR = (2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5)
"""A gear card is the strength that it adds in one fight."""

ALMANACKERS = "almanackers"
STILTWALKERS = "stiltwalkers"
BARGEFOLK = "bargefolk"
PAWNBROKERS = "pawnbrokers"
LAMPERS = "lampers"
MENDERS = "menders"
STARTING_COINS = {
    ALMANACKERS: 10,
    STILTWALKERS: 6,
    BARGEFOLK: 6,
    PAWNBROKERS: 5,
    LAMPERS: 4,
    MENDERS: 5,
}
"""The weaker a faction's power, the more coins it starts with."""
FACTIONS = tuple(STARTING_COINS)

SEATS = range(2, 5)
ROUNDS = 8
HANDS = 12
BOATLOAD = 4
"""The most hands that a crew can land in a round."""
RECOVERY = 2
"""The hands that come back from rest each round."""
WAGE = 1
GEAR_LIMIT = 3
DECOY_STRENGTH = 2
CARGO_A_ROUND = (1,) * len(SHORE) + (2,) * len(WRECKS)
DRIFT_CARGO = 4
CONTRACT_CARGO = 5
"""For each of its contract's sites that a crew holds at the end."""
COINS_A_CARGO = 3
WRECKS_TO_WIN = 3
