import json

import pytest

from rollbook import RandomnessService
from rollbook.dice import roll
from tests.support import rollbook


def test_the_seed_that_is_printed_repeats_the_roll():
    first, other = (rollbook("roll", "20d20").stdout for _ in range(2))
    seed = first.splitlines()[-1].removeprefix("seed: ")
    assert rollbook("roll", "20d20", "--seed", seed).stdout == first
    assert other.splitlines()[0] != first.splitlines()[0]


def test_a_seed_gives_the_dice_of_the_documented_stream():
    source = RandomnessService("42").game("roll")("dice")
    rolls = [roll("4d6kh3 # stats", source).to_json() for _ in range(6)]
    done = rollbook("roll", "4d6kh3 # stats", "--seed", 42, "--times", 6, "--json")
    assert json.loads(done.stdout) == {"seed": "42", "mode": "pure", "rolls": rolls}


def test_a_mode_lasts_across_repeats_and_is_named():
    *rolls, _, mode = rollbook("roll", "d6", "--mode", "bag", "--times", 6).stdout.splitlines()
    assert sorted(line[-1] for line in rolls) == list("123456")
    assert mode.startswith("mode: bag")


@pytest.mark.parametrize(
    ("words", "line"), [(["-1d1"], "-1d1 (1) = -1"), (["1d1", "-", "2"], "1d1 (1) - 2 = -1")]
)
def test_notation_may_start_with_a_minus_or_come_in_pieces(words, line):
    assert rollbook("roll", *words, "--seed", "s").stdout == f"{line}\nseed: s\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1d20 adv"], "Did you mean: 2d20kh1"),
        (["1d20", "--sed", "3"], "no option '--sed'"),
        (["1d20", "--mode", "lucky"], "lucky"),
        (["1d20", "--times", "0"], "--times"),
        (["1000d1000rr<1000", "--json"], "10,000"),
    ],
)
def test_a_mistake_gets_a_message_and_status_2(arguments, message):
    done = rollbook("roll", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("seed", ["~", "%PATH%", "$PATH", "*"])
def test_arguments_are_taken_as_they_are_given(tmp_path, seed):
    (tmp_path / "1d1 and 2").touch()
    done = rollbook("roll", "1d1*2", "--seed", seed, cwd=tmp_path)
    assert done.stdout == f"1d1 (1) * 2 = 2\nseed: {seed}\n"


def test_a_roll_loads_nothing_heavy():
    loaded = rollbook("roll", "4d6kh3", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    modules = {line.rpartition("|")[2].strip() for line in loaded.splitlines()}
    assert "rollbook.dice.parser" in modules
    assert not modules & {"rich", "numpy", "matplotlib", "rollbook.dice.odds"}
