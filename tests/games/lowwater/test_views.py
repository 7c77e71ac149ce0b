from rollbook import Match, RuleError
from rollbook.games.lowwater import box
from rollbook.games.lowwater.actions import bid, commit, wait
from rollbook.games.lowwater.state import put
from tests.games.lowwater.tables import GAME, dice, play, position, real_states, with_gear

WATCHERS = (None, 0, 1, 2, 3)


def unfinished_states():
    return [state for state in real_states() if state.table.waiting]


def test_no_view_depends_on_a_rivals_secrets_or_on_the_decks():
    for state in unfinished_states():
        for seat in WATCHERS:
            foresees = seat is not None and state.table.crews[seat].faction == box.ALMANACKERS
            secrets = (None,) * 4 if seat is None else put((None,) * 4, seat, state.secrets[seat])
            blanked = state._replace(
                secrets=secrets, gear_deck=(), tide_deck=state.tide_deck[:1] if foresees else ()
            )
            assert GAME.view(blanked, seat) == GAME.view(state, seat)


def test_a_sealed_choice_shows_only_that_it_was_made():
    sealed = [state for state in unfinished_states() if len(state.table.waiting) > 1]
    assert {state.table.step for state in sealed} == {"bid", "commit"}
    for state in sealed[::3]:
        seat = state.table.waiting[0]
        seen = set()
        for action in GAME.options(GAME.view(state, seat), seat):
            after = play(state, (seat, action))
            assert GAME.outcome(after, seat, action) is None
            seen.add(tuple(GAME.view(after, other) for other in WATCHERS if other != seat))
        assert len(seen) == 1


def test_a_decoy_is_hidden():
    state = next(state for state in real_states() if state.table.step == "decoy")
    (seat,) = state.table.waiting
    afters = [play(state, (seat, action)) for action in GAME.options(GAME.view(state, seat), seat)]
    assert len(afters) == 12
    assert len({after.table for after in afters}) == 1


def test_a_refusal_is_the_same_whatever_the_hidden_things_are():
    def answer(state, seat, action):
        try:
            GAME.apply(state, seat, action, dice())
        except RuleError as refusal:
            return str(refusal)

    tries = [*map(bid, range(0, 12, 3)), *(commit(1, gear) for gear in range(6))]
    for state in unfinished_states()[::7]:
        seat = state.table.waiting[0]
        view = GAME.view(state, seat)
        other = GAME.imagine(view, seat, dice())
        for action in tries + GAME.options(view, seat)[:8]:
            assert answer(other, seat, action) == answer(state, seat, action)


def test_an_imagined_state_is_lawful_gives_the_same_view_and_can_be_played_on():
    rng = dice()
    for state in real_states():
        for seat in WATCHERS:
            view = GAME.view(state, seat)
            imagined = GAME.imagine(view, seat, rng)
            GAME.check(imagined)
            assert GAME.view(imagined, seat) == view
            if seat in view.table.waiting:
                play(imagined, (seat, GAME.options(view, seat)[-1]))


def test_imagining_deals_every_card_that_could_be_there_and_no_other():
    state, rng = with_gear(with_gear(position(), 0, 5), 1, 2), dice()
    worlds = [GAME.imagine(GAME.view(state, 0), 0, rng) for _ in range(200)]
    assert {world.secrets[1].gear for world in worlds} == {(2,), (3,), (4,)}
    contracts = {world.secrets[1].contract for world in worlds}
    assert contracts == set(box.CONTRACTS) - {state.secrets[0].contract}


def test_only_the_almanackers_see_the_next_tide():
    match = Match(GAME, seed=1)
    seen = [match.player_view(seat).next_tide for seat in range(4)]
    assert seen == [match.state.tide_deck[0], None, None, None]


def test_the_last_bid_opens_them_all():
    match = Match(GAME, seed=1)
    outcomes = [match.act(seat, bid(coins)) for seat, coins in enumerate((1, 4, 2, 0))]
    assert outcomes == [None, None, None, {"bids": [1, 4, 2, 0], "buyer": 1}]


def test_every_position_fits_a_terminal_and_every_option_has_its_own_label():
    for state in real_states():
        for seat in (None, *state.table.waiting):
            view = GAME.view(state, seat)
            text = GAME.render(view)
            assert text.isascii() and max(map(len, text.splitlines())) <= 80
            labels = [GAME.label(view, action) for action in GAME.options(view, seat)]
            assert len(set(labels)) == len(labels)


def test_the_board_shows_hands_floods_and_the_last_fight():
    state = with_gear(position("move", {1: {0: 3, 1: 2}, 9: {2: 2, 3: 4}}, seat=3), 1, 4)
    state = play(state, (3, wait()), (0, commit(2)), (1, commit(1, 4)))
    text = GAME.render(GAME.view(state, 2))
    assert "Blue won at Brine: Red 2 (hands 2) against Blue 5 (hands 1, gear 4)" in text
    assert "[ XEBEC 0 G2 Y4 ]--~   Cockle 0    ~" in text
