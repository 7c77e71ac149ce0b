"""Positions made to order, and positions from real games."""

import functools

from rollbook import Match, RandomnessService
from rollbook.bots import bot_stream, create_bot, take_turn
from rollbook.games.lowwater import Lowwater, box
from rollbook.games.lowwater.state import put

GAME = Lowwater()
PLAIN = (box.ALMANACKERS,) * 4
"""Their power changes no rule, only a view."""
TIDE = box.Tide(floods=(2, 6), drift=10)


class Dice:
    """In place of the match's randomness: what each seat's die adds."""

    def __init__(self, *adds):
        self.adds = adds

    def __call__(self, purpose, seat):
        self.face = self.adds[seat] + 1
        return self

    def roll(self, sides):
        return self.face


def dice(seed=0):
    return RandomnessService(seed).game("test")


def position(step="bid", hands=None, *, seat=0, factions=PLAIN, round=1):
    """A table with TIDE showing, 6 coins each and no cargo. `hands` is {site: {seat: hands}}."""
    state = Lowwater(factions, (1, 3, 4, 5)).setup(4, dice())
    hands = hands or {}
    rows = tuple(tuple(hands.get(site, {}).get(s, 0) for s in range(4)) for site in box.SITES)
    others = [tide for tide in box.TIDES if tide != TIDE]
    table = state.table._replace(
        crews=tuple(
            crew._replace(coins=6, aboard=box.HANDS - sum(row[each] for row in rows))
            for each, crew in enumerate(state.table.crews)
        ),
        hands=rows,
        cargo=(0,) * 12,
        step=step,
        waiting=(0, 1, 2, 3) if step == "bid" else (seat,),
        tides=(*others[: round - 1], TIDE),
    )
    return state._replace(table=table, tide_deck=tuple(others[round - 1 :]))


def with_table(state, **changes):
    return state._replace(table=state.table._replace(**changes))


def with_crew(state, seat, **changes):
    crews = put(state.table.crews, seat, state.table.crews[seat]._replace(**changes))
    return with_table(state, crews=crews)


def with_secrets(state, seat, **changes):
    return state._replace(secrets=put(state.secrets, seat, state.secrets[seat]._replace(**changes)))


def with_gear(state, seat, *cards):
    deck = list(state.gear_deck)
    for card in cards:
        deck.remove(card)
    state = with_secrets(with_crew(state, seat, cards=len(cards)), seat, gear=cards)
    return state._replace(gear_deck=tuple(deck))


def play(state, *moves, rng=None):
    """Apply (seat, action) pairs, and check the invariants after each."""
    for seat, action in moves:
        assert seat in GAME.actors(state)
        state = GAME.apply(state, seat, action, rng or Dice(0, 0, 0, 0))
        GAME.check(state)
    return state


def game_number(number):
    """Over six numbers, each faction and harbour has each seat."""
    return Lowwater(
        tuple(box.FACTIONS[(number + seat) % 6] for seat in range(4)),
        tuple((number - seat) % 6 + 1 for seat in range(4)),
    )


@functools.cache
def real_states():
    """Every state of six games."""
    states = []
    for number in range(6):
        match = Match(game_number(number), seed=number, check=True)
        rng = bot_stream(match, "test")
        states.append(match.state)
        while match.actors:
            seat = rng.choice(match.actors)
            bot = create_bot(("hard", "medium", "random")[seat % 3], match.game, seat)
            assert take_turn(match, seat, bot, rng)
            states.append(match.state)
    return states
