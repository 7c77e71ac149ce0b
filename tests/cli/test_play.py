import shlex
from dataclasses import dataclass

import pytest

from rollbook import RuleError, replay
from rollbook.engine import read_log
from rollbook.games.kuhn import Kuhn
from rollbook.games.pig import Pig
from tests.support import ROOT, rollbook, rollbook_here

HERE = "tests.cli.test_play"


@dataclass(frozen=True)
class Auction:
    """Everyone bids at once, in secret. It offers a bid that it refuses."""

    name, version, usual_seats, usual_bot = "auction", 1, 3, f"{HERE}:high"

    def setup(self, seats, rng):
        return [None] * seats

    def actors(self, bids):
        return [seat for seat, bid in enumerate(bids) if bid is None]

    def apply(self, bids, seat, action, rng):
        if action["bid"] == 0:
            raise RuleError("too low", "bid \x1b[31msomething")
        return [action["bid"] if at == seat else bid for at, bid in enumerate(bids)]

    def view(self, bids, seat):
        return {"bids": [bid and "sealed" for bid in bids] if None in bids else list(bids)}

    def result(self, bids):
        return bids

    def options(self, view, seat):
        return [{"bid": amount} for amount in range(1_000)]


def high(view, rng):
    yield from [{"bid": 0}, {"bid": 7777}]


def stubborn(view, rng):
    return ["sulk"]


def clumsy(view, rng):
    yield view.no_such_field


def curt(view, rng):
    return "call"


@dataclass(frozen=True)
class Optionless(Kuhn):
    def options(self, view, seat):
        pass


def silent(view, rng):
    return []


@dataclass(frozen=True)
class Mute(Pig):
    options = property()


@dataclass(frozen=True)
class Unscored(Kuhn):
    def result(self, deal):
        raise ZeroDivisionError


def play(folder, *arguments, typed=""):
    return rollbook("play", *arguments, input=typed, cwd=folder, env={"PYTHONPATH": str(ROOT)})


def test_a_rematch_swaps_the_seats_keeps_the_deal_and_is_recorded_apart(tmp_path):
    done = play(tmp_path, "kuhn", "--record=k.jsonl", "--seed=3", typed="bet\ny\n1\nn\n")
    first, second = (replay(tmp_path / name) for name in ("k.jsonl", "k-2.jsonl"))
    assert done.returncode == 0
    assert (first.seating, second.seating) == ((0, 1), (1, 0))
    assert first.state.cards == second.state.cards
    before_the_first_move, _, rest = done.stdout.partition(">")
    assert first.state.cards[0] in before_the_first_move
    assert first.state.cards[1] not in before_the_first_move
    assert "you are seat 1" in rest
    assert f"Over all games: you: {first.result()[0] + second.result()[1]}" in rest


def test_a_game_with_no_help_is_playable_and_keeps_its_secrets(tmp_path):
    done = play(tmp_path, f"{HERE}:Auction", "--seat=1", "--record=a.jsonl", typed="0\n950\n")
    during, _, after = done.stdout.partition("you: bid: 950")
    assert "bids: sealed, -, sealed" in during
    assert "7777" not in during
    assert r"Not allowed: too low: bid \x1b[31msomething" in during
    assert len(during.splitlines()) < 40
    assert f"you: 950, seat 2 ({HERE}:high): 7777 (ties)" in after
    assert replay(tmp_path / "a.jsonl", Auction).result() == [7777, 950, 7777]


def test_leaving_half_way_keeps_the_log_with_its_bots_options_and_mode(tmp_path):
    arguments = "pig", "--bots=hold-20,random", "--option", "goal=500", "--mode=bag"
    done = play(tmp_path, *arguments, "--record=p.jsonl.gz", typed="roll\nq\n")
    log = read_log(tmp_path / "p.jsonl.gz")
    assert (done.returncode, log.header.seats, log.header.options) == (0, 3, {"goal": 500})
    assert (log.header.mode["name"], log.ending.result) == ("bag", None)
    assert "seat 1 (hold-20), seat 2 (random)" in done.stdout


def test_a_crash_is_saved_beside_an_earlier_one_and_can_be_repeated(tmp_path):
    (tmp_path / "pig-crash.jsonl").write_text("earlier", encoding="utf-8")
    done = play(tmp_path, "tests.play.planted:GreedyPig", "--seed=1", typed="roll\nhold\n" * 50)
    assert done.returncode == 1
    assert "KeyError: 'second helping'" in done.stderr
    assert (tmp_path / "pig-crash.jsonl").read_text(encoding="utf-8") == "earlier"
    _, *arguments = shlex.split(done.stderr.partition("Cut it down:")[2])
    again = rollbook(*arguments, cwd=tmp_path, env={"PYTHONPATH": str(ROOT)})
    assert "def test_pig_does_not_raise_key_error" in again.stdout


def test_an_end_that_cannot_be_scored_is_still_saved(tmp_path):
    assert play(tmp_path, f"{HERE}:Unscored", typed="bet\n").returncode == 1
    with pytest.raises(ZeroDivisionError):
        replay(tmp_path / "kuhn-crash.jsonl", Unscored)


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("silent", "offered no move"),
        ("stubborn", "had every move refused ("),
        ("clumsy", "failed: AttributeError at "),
        ("curt", "failed: InvalidTypeError: it gave 'call'; yield the action, or return a list"),
    ],
)
def test_a_failing_bot_is_named_and_only_what_works_is_offered(tmp_path, bot, words):
    done = play(tmp_path, "kuhn", f"--bots={HERE}:{bot}", typed="bet\n")
    assert done.returncode == 1
    assert f"bot in seat 1 ({HERE}:{bot}) {words}" in done.stderr
    assert ("Traceback" in done.stderr) == (bot == "clumsy")
    assert not any(word in done.stderr for word in ("StuckError", "game crashed", "--shrink"))
    _, _, *arguments = shlex.split(done.stderr.partition("Step through it:")[2])
    assert "[1 of 1] seat 0: bet" in play(tmp_path, *arguments, typed="\nq\n").stdout


@pytest.mark.parametrize("seat", [0, 1])
def test_a_fault_in_options_is_the_games_whoever_meets_it(tmp_path, seat):
    done = play(tmp_path, f"{HERE}:Optionless", "--bots=random", f"--seat={seat}")
    assert "options() gave None" in done.stderr and "The game crashed" in done.stderr
    assert "--shrink" not in done.stderr


def test_a_turn_based_log_is_watched_step_by_step(tmp_path):
    play(tmp_path, "kuhn", "--record=k.jsonl", "--seed=3", typed="bet\n")
    done = play(tmp_path, "--watch=k.jsonl", typed="\nb\n2\nq\n")
    steps = [line[:8] for line in done.stdout.splitlines() if line.startswith("[")]
    assert steps == ["[0 of 2]", "[1 of 2]", "[0 of 2]", "[2 of 2]"]
    assert "[1 of 2] seat 0: bet" in done.stdout
    assert "Game over" in play(tmp_path, "--watch=k.jsonl").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name a game"),
        ("chess", "star-catch"),
        ("kuhn --seed 1 --daily", "--seed does not go with --daily"),
        ("kuhn --bots nobody", "no bot called 'nobody'"),
        ("kuhn --bots random,random", "two seats"),
        ("pig --seats 4 --bots random,random", "need 3 bots"),
        ("kuhn --seat 2", "0 to 1"),
        ("kuhn --record nowhere/k.jsonl", "no folder"),
        ("pig --option goal", "NAME=VALUE"),
        ("star-catch --option seconds=soon", "whole number"),
        ("star-catch --bots random", "one player"),
        ("star-catch --record a --frames a", "a file of its own"),
        ("--watch missing.jsonl", "missing.jsonl"),
        (f"{HERE}:Mute", "no options(view, seat)"),
    ],
)
def test_mistakes_are_refused_before_play(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    done = rollbook_here("play", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
