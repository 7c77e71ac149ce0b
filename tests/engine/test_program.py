import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from rollbook import Match, RandomnessService, RollbookError, RuleError, replay
from rollbook.chance import Seed, constant, generate, integer, rnd, uniform
from rollbook.engine.drawing import Circle, Polygon, Rect, Text, as_frame, frame_hash
from rollbook.engine.program import Click, Press, Program, Release, Tick, TickGame

AGAIN = generate(str, constant("again"))


class Rolled(NamedTuple):
    face: int


class Model(NamedTuple):
    seed: int
    strong: Seed
    seen: tuple = ()


def init(seed):
    return Model(seed, Seed(seed)), generate(Rolled, integer(1, 10**6))


def update(message, model):
    """Both styles at once: a press threads two seeds, and asks for a draw as well."""
    model = model._replace(seen=(*model.seen, message))
    if not isinstance(message, Press):
        return model
    seed, a = rnd(model.seed, 10**6)
    strong, b = rnd(model.strong, 10**6)
    return Model(seed, strong, (*model.seen, a, b)), generate(Rolled, integer(1, 10**6))


def view(model):
    return [Text(0, 0, str(len(model.seen)), 10, 0)]


def game_of(init=init, update=update, view=view, **settings):
    @dataclass(frozen=True)
    class Mixed(TickGame):
        name, version = "mixed", 1
        program = Program(init, update, view, **settings)

    return Mixed


def run(game, *actions, seed="1", **options):
    match = Match(game, seed=seed, **options)
    for action in actions:
        match.act(0, action)
    return match


def test_ticks_and_inputs_arrive_as_messages_and_a_commands_result_comes_next():
    actions = "tick", "start", "tick", "+left", "tick", "-left", [3, 4]
    match = run(game_of(clicks=True)(board=42), *actions)
    first, second = RandomnessService("1").stream("mixed", "generate/42").rolls(10**6, 2)
    assert match.state.model.seen == (
        *(Rolled(first), Tick(1), Press("left"), rnd(42, 10**6)[1], rnd(Seed(42), 10**6)[1]),
        *(Rolled(second), Tick(2), Release("left"), Click(3, 4)),
    )


def test_a_program_that_mixes_both_styles_replays():
    game = game_of()
    match = run(game(), "tick", "start", *["+left", "tick", "tick", "-left"] * 20)
    assert replay(match.log_lines(), game).state == match.state
    assert (
        run(game(), "tick", "start", "+left", seed="2").state.model.seen[:4]
        != (match.state.model.seen[:4])
    )


def test_the_board_follows_from_the_tick_of_start_and_the_seed():
    def first_draws(wait, seed):
        state = run(game_of()(), *["tick"] * wait, "start", seed=seed).state
        return state.board, state.model.seen

    draws = [first_draws(wait, seed) for wait in range(20) for seed in "ab"]
    assert len({board for board, _ in draws}) == len({seen for _, seen in draws}) == 40
    assert first_draws(7, "a") == draws[14]
    assert run(game_of()(), *["tick"] * 7, "start", seed="42").state.board == 1528380524


def test_a_fixed_board_repeats_a_run_whenever_start_is_pressed():
    first = run(game_of()(), "tick", "tick", "start", "+left")
    again = run(game_of()(board=first.state.board), "start", "+left")
    assert again.state == first.state


def test_commands_are_answered_in_the_order_asked_and_purposes_keep_apart():
    def answer(message, seen):
        follow = [generate(str, constant("c"))] if message == "a" else None
        return [*seen, message], follow

    def start(*first):
        asked = [*first, generate(str, constant("a")), generate(int, integer(1, 10**6))]
        return run(game_of(lambda _: ([], asked), answer)(), "start").state.model

    a, number, c = start()
    assert (a, c) == ("a", "c")
    assert start(generate(int, integer(1, 6), purpose="extra"))[2] == number


def test_commands_pass_through_the_luck_mode():
    deal = [generate(str, uniform("IJLOSTZ"))] * 7
    game = game_of(lambda _: ("", deal), lambda piece, seen: seen + piece)
    assert sorted(run(game(), "start", mode="bag").state.model) == list("IJLOSTZ")


@pytest.mark.parametrize(
    "action", ["+x", "left", "", "start", 7, None, {}, [1], [640, 0], [-1, 0], [1.0, 2], [True, 2]]
)
def test_an_unknown_input_is_refused_and_changes_nothing(action):
    match = run(game_of(clicks=True)(), "start")
    before = match.full_view()
    with pytest.raises(RuleError):
        match.act(0, action)
    assert match.full_view() == before


def test_inputs_wait_for_start_and_the_title_shows_until_then():
    match = run(game_of()(), "tick")
    with pytest.raises(RuleError, match="not started"):
        match.act(0, "+left")
    assert [shape.text for shape in match.public_view()] == ["mixed"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: run(game_of(update=lambda *_: None)(), "start"), "returned None"),
        (lambda: run(game_of(lambda _: (1, 2))(), "start"), "no plain tuple"),
        (lambda: run(game_of(lambda _: (1, integer(1, 2)))(), "start"), "generate"),
        (lambda: run(game_of(update=lambda *_: (1, AGAIN))(), "start"), "100,000 commands"),
        (lambda: run(game_of()(board=0)), "from 1 to"),
        (lambda: Match(game_of()(), 2), "one seat"),
        (lambda: game_of(keys="space"), "give names"),
        (lambda: game_of(size=(0, 9)), "width and a height"),
        (lambda: game_of(rate=0), "rate"),
        (lambda: as_frame([Circle(1.5, 2, 3, 0)]), "whole numbers"),
        (lambda: as_frame([Rect(1, 2, 3, 4, 0, 0.5)]), "whole numbers"),
        (lambda: as_frame([Rect(1, 2, 3, 4, "red")]), "0xRRGGBB"),
        (lambda: as_frame([Circle(1, 2, 3, 1 << 24)]), "0xRRGGBB"),
        (lambda: as_frame([Polygon(0, 0, ((0, 0), (1, 1), (2, 0.5)), 0)]), "whole numbers"),
        (lambda: as_frame([Polygon(0, 0, ((0, 0), (1, 1)), 0)]), "three or more"),
        (lambda: as_frame([Text(0, 0, 5, 10, 0)]), r"str\(\)"),
        (lambda: as_frame([Text(0, 0, "a", 0, 0)]), "size from 1"),
        (lambda: as_frame([Text(0, 0, "a", 9, 0, "middle")]), "align"),
        (lambda: as_frame(["circle"]), "not a drawing command"),
        (lambda: as_frame(Circle(1, 2, 3, 0)), "return a list"),
        (lambda: as_frame(None), "return a list"),
    ],
)
def test_a_programs_mistakes_are_named(call, message):
    with pytest.raises(RollbookError, match=message):
        call()


def test_a_frames_hash_is_that_of_its_documented_json():
    text = '[["Circle",1,2,3,255],["Text",4,5,"é",6,0,"centre"]]'
    frame = [Circle(1, 2, 3, 0xFF), Text(4, 5, "é", 6, 0)]
    assert frame_hash(frame) == hashlib.sha256(text.encode()).hexdigest()
