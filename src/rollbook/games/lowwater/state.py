"""The state of a game, split by who may see it, and the questions that everyone asks of it."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias, TypeVar

from rollbook.games.lowwater import box
from rollbook.games.lowwater.box import Tide

T = TypeVar("T")
Step: TypeAlias = Literal["bid", "decoy", "land", "move", "commit", "over"]


class Crew(NamedTuple):
    faction: str
    harbour: int
    coins: int
    aboard: int = box.HANDS
    resting: int = 0
    cargo: int = 0
    cards: int = 0
    """How many gear cards it has. Which they are is a secret."""


class Sale(NamedTuple):
    bids: tuple[int, ...]
    buyer: int | None


class Side(NamedTuple):
    """What one crew brought to a fight."""

    seat: int
    hands: int
    gear: int
    decoy: int
    die: int

    @property
    def strength(self) -> int:
        return self.hands + self.gear + self.decoy + self.die


class Fight(NamedTuple):
    site: int
    sides: tuple[Side, ...]
    winner: int | None


class Table(NamedTuple):
    """What everyone can see."""

    crews: tuple[Crew, ...]
    hands: tuple[tuple[int, ...], ...]
    """By site, then by seat."""
    cargo: tuple[int, ...]
    """By site."""
    step: Step = "bid"
    waiting: tuple[int, ...] = ()
    """The seats that may act now."""
    order: tuple[int, ...] = ()
    """This round's order of play."""
    tides: tuple[Tide, ...] = ()
    """The cards turned so far, one a round."""
    used_gear: tuple[int, ...] = ()
    contested: tuple[int, ...] = ()
    """The sites still to be fought over this round. The first is being fought over now."""
    sale: Sale | None = None
    """The latest auction."""
    fights: tuple[Fight, ...] = ()
    """The fights since the crews last finished moving."""

    @property
    def round(self) -> int:
        return len(self.tides)


class Secrets(NamedTuple):
    """What only one crew can see."""

    contract: tuple[int, int]
    gear: tuple[int, ...] = ()
    decoy: int | None = None
    bid: int | None = None
    commitment: tuple[int, int] | None = None
    """Hands and gear."""


class State(NamedTuple):
    table: Table
    secrets: tuple[Secrets, ...]
    tide_deck: tuple[Tide, ...]
    gear_deck: tuple[int, ...]
    """The first card is the one for sale."""


def put(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    """A copy of `items` with one changed."""
    changed = list(items)
    changed[place] = item
    return tuple(changed)


def crews_at(table: Table, site: int) -> list[int]:
    return [seat for seat, hands in enumerate(table.hands[site]) if hands]


def holder(table: Table, site: int) -> int | None:
    """The seat that is alone on a site, if one is."""
    row = table.hands[site]
    return row.index(max(row)) if row.count(0) == len(row) - 1 else None


def is_full(table: Table, seat: int, site: int) -> bool:
    row = table.hands[site]
    return not row[seat] and row.count(0) == len(row) - 2


def floods_for(table: Table, seat: int) -> tuple[int, ...]:
    """The sites that the water keeps this crew out of."""
    return () if table.crews[seat].faction == box.STILTWALKERS else table.tides[-1].floods


def landings(table: Table, seat: int) -> list[int]:
    """The shore that a crew's boats can reach: by its harbour, or where it has hands already."""
    home = box.HARBOURS[table.crews[seat].harbour]
    return [site for site in box.SHORE if site in home or table.hands[site][seat]]


def reach(table: Table, seat: int, site: int) -> tuple[int, ...]:
    """Where a crew's group can go from `site` in one move."""
    by_barge = table.crews[seat].faction == box.BARGEFOLK
    return (box.WITHIN_TWO if by_barge else box.NEIGHBOURS)[site]


def hands_spent(crew: Crew, committed: int) -> int:
    """How many of the hands that a crew commits to a fight then leave to rest."""
    return committed - committed // 2 if crew.faction == box.MENDERS else committed


def wreck_master(table: Table) -> int | None:
    """The seat that holds enough wrecks to win, if one does."""
    holders = [holder(table, wreck) for wreck in box.WRECKS]
    for seat in holders:
        if seat is not None and holders.count(seat) >= box.WRECKS_TO_WIN:
            return seat
    return None


def wrecks_entered(table: Table, seat: int) -> int:
    """On how many wrecks a crew has hands, alone or not."""
    return sum(table.hands[wreck][seat] > 0 for wreck in box.WRECKS)
