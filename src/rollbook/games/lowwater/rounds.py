"""The course of a round: the tide, the auction, the turns, the fights and the cargo.

All of the game's chance is here. Each deck has a stream, and so has each seat's die, so two games
on one seed get the same cards and dice however differently they are played.
"""

from __future__ import annotations

from collections.abc import Sequence

from rollbook.games.lowwater import box
from rollbook.games.lowwater.state import (
    Crew,
    Fight,
    Sale,
    Secrets,
    Side,
    State,
    Step,
    Table,
    crews_at,
    floods_for,
    hands_spent,
    holder,
    put,
    wreck_master,
)
from rollbook.service import GameRng


def deal(crews: Sequence[Crew], rng: GameRng) -> State:
    nobody = (0,) * len(crews)
    state = State(
        Table(tuple(crews), hands=(nobody,) * len(box.SITES), cargo=(0,) * len(box.SITES)),
        secrets=tuple(map(Secrets, rng("contracts").sample(box.CONTRACTS, len(crews)))),
        tide_deck=tuple(rng("tides").sample(box.TIDES, len(box.TIDES))),
        gear_deck=tuple(rng("gear").sample(box.GEAR, len(box.GEAR))),
    )
    return _turn_tide(state)


def go_on(state: State, seat: int, rng: GameRng) -> State:
    """Play on from `seat`'s action until somebody has a choice to make."""
    table = state.table
    if len(table.waiting) > 1:
        others = tuple(each for each in table.waiting if each != seat)
        return state._replace(table=table._replace(waiting=others))
    match table.step:
        case "bid":
            state = _sell_gear(state)
            lampers = [each for each in table.order if table.crews[each].faction == box.LAMPERS]
            if lampers:
                return _ask(state, "decoy", *lampers)
            return _ask(state, "land", table.order[0])
        case "decoy":
            return _ask(state, "land", table.order[0])
        case "land":
            return _ask(state, "move", seat)
        case "move" if seat != table.order[-1]:
            return _ask(state, "land", table.order[table.order.index(seat) + 1])
        case "move":
            contested = tuple(site for site in box.SITES if len(crews_at(table, site)) > 1)
            state = state._replace(table=table._replace(contested=contested, fights=()))
        case "commit":
            state = _fight(state, rng)
    if state.table.contested:
        return _ask(state, "commit", *crews_at(state.table, state.table.contested[0]))
    state = _collect_cargo(state)
    if table.round == box.ROUNDS or wreck_master(state.table) is not None:
        return _ask(state, "over")
    return _turn_tide(state)


def scores(table: Table, contracts: Sequence[tuple[int, int]]) -> list[int]:
    """Cargo, contract and coins. Against a crew with three wrecks, the others score nothing."""
    master = wreck_master(table)
    points = []
    for seat, crew in enumerate(table.crews):
        met = sum(holder(table, site) == seat for site in contracts[seat])
        total = crew.cargo + met * box.CONTRACT_CARGO + crew.coins // box.COINS_A_CARGO
        points.append(total if master in (None, seat) else 0)
    return points


def _ask(state: State, step: Step, *seats: int) -> State:
    return state._replace(table=state.table._replace(step=step, waiting=seats))


def _turn_tide(state: State) -> State:
    tide = state.tide_deck[0]
    table = state.table._replace(tides=(*state.table.tides, tide))
    seats = range(len(table.crews))

    crews, hands = [], [list(row) for row in table.hands]
    for seat, crew in enumerate(table.crews):
        rested = min(crew.resting, box.RECOVERY)
        washed_off = 0
        for site in floods_for(table, seat):
            washed_off += hands[site][seat]
            hands[site][seat] = 0
        aboard, resting = crew.aboard + rested + washed_off, crew.resting - rested
        crews.append(crew._replace(aboard=aboard, resting=resting, coins=crew.coins + box.WAGE))

    cargo = list(table.cargo)
    cargo[tide.drift] += box.DRIFT_CARGO
    for site in box.SITES:
        if site not in tide.floods:
            cargo[site] += box.CARGO_A_ROUND[site]

    # The last to move has the last word, so the leader goes first. Ties take turns.
    order = sorted(
        seats, key=lambda seat: (-crews[seat].cargo, (seat - table.round + 1) % len(seats))
    )
    table = table._replace(
        crews=tuple(crews), hands=tuple(map(tuple, hands)), cargo=tuple(cargo), order=tuple(order)
    )
    return _ask(state._replace(table=table, tide_deck=state.tide_deck[1:]), "bid", *seats)


def _sell_gear(state: State) -> State:
    table, deck = state.table, state.gear_deck
    bids = tuple(each.bid or 0 for each in state.secrets)
    price = max(bids)
    # Of equal bids, that of the crew that plays later wins.
    buyer = max(reversed(table.order), key=bids.__getitem__) if price else None
    crews, secrets = list(table.crews), [each._replace(bid=None) for each in state.secrets]
    for seat, crew in enumerate(table.crews):
        if seat == buyer:
            crews[seat] = crew._replace(coins=crew.coins - price, cards=crew.cards + 1)
            cards = tuple(sorted((*secrets[seat].gear, deck[0])))
            secrets[seat] = secrets[seat]._replace(gear=cards)
        elif crew.faction == box.PAWNBROKERS:
            crews[seat] = crew._replace(coins=crew.coins + (price + 1) // 2)
    return state._replace(
        table=table._replace(crews=tuple(crews), sale=Sale(bids, buyer)),
        secrets=tuple(secrets),
        gear_deck=(*deck[1:], deck[0]) if buyer is None else deck[1:],
    )


def _fight(state: State, rng: GameRng) -> State:
    table = state.table
    site = table.contested[0]
    first, second = sides = tuple(
        Side(
            seat,
            *mine.commitment,
            decoy=box.DECOY_STRENGTH if mine.decoy == site else 0,
            die=rng("die", seat).roll(3) - 1,
        )
        for seat, mine in enumerate(state.secrets)
        if mine.commitment is not None
    )
    lead = first.strength - second.strength
    winner = None if lead == 0 else first.seat if lead > 0 else second.seat

    crews, secrets, row = list(table.crews), list(state.secrets), list(table.hands[site])
    for seat, hands, gear, _, _ in sides:
        crew, cards = crews[seat], list(secrets[seat].gear)
        if gear:
            cards.remove(gear)
        spent = hands_spent(crew, hands)
        driven_off = 0 if winner in (None, seat) else row[seat] - spent
        row[seat] -= spent + driven_off
        crews[seat] = crew._replace(
            aboard=crew.aboard + driven_off, resting=crew.resting + spent, cards=len(cards)
        )
        secrets[seat] = secrets[seat]._replace(gear=tuple(cards), commitment=None)

    table = table._replace(
        crews=tuple(crews),
        hands=put(table.hands, site, tuple(row)),
        used_gear=(*table.used_gear, *(side.gear for side in sides if side.gear)),
        contested=table.contested[1:],
        fights=(*table.fights, Fight(site, sides, winner)),
    )
    return state._replace(table=table, secrets=tuple(secrets))


def _collect_cargo(state: State) -> State:
    table = state.table
    hauls, cargo = [crew.cargo for crew in table.crews], list(table.cargo)
    for site in box.SITES:
        if (seat := holder(table, site)) is not None:
            hauls[seat] += cargo[site]
            cargo[site] = 0
    crews = tuple(crew._replace(cargo=haul) for crew, haul in zip(table.crews, hauls, strict=True))
    return state._replace(
        table=table._replace(crews=crews, cargo=tuple(cargo)),
        secrets=tuple(
            each if each.decoy is None else each._replace(decoy=None) for each in state.secrets
        ),
    )
