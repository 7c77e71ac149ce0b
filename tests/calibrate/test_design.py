import itertools
import math
from collections import Counter

import pytest

from rollbook.calibrate.design import HELD_OUT, Design
from rollbook.calibrate.settings import study_from
from tests.support import cases

SIX_BY_SIX = {"faction": range(6), "circle": range(1, 7)}


def design_of(bots, seats, factors=None, **settings):
    names = [f"bot-{number}" for number in range(bots)]
    return Design(study_from({"game": "any", "bots": names, **settings}), seats, factors or {})


def test_cyclic_gives_the_known_blocks():
    design = design_of(4, 4, SIX_BY_SIX, design="cyclic", seed=20260909, games=96)
    known = cases("study")["cyclic_blocks"]
    assert design.blocks == len(known) == 24
    for index, case in enumerate(known):
        block = design.block(index)
        assert (block.replicate, block.seed) == (case["replicate"], case["deal_seed"])
        assert block.factors == {
            "faction": case["faction_by_seat"],
            "circle": case["circle_by_seat"],
        }
        seatings = [design.game(4 * index + shift)[1] for shift in range(4)]
        assert seatings == case["difficulty_by_shift_then_seat"]


@pytest.mark.parametrize("kind", ["balanced", "cyclic"])
@pytest.mark.parametrize(
    ("bots", "seats"), [(2, 1), (2, 2), (5, 2), (2, 5), (4, 4), (12, 9), (3, 40)]
)
def test_in_every_block_each_bot_has_each_seat_once(kind, bots, seats):
    design = design_of(bots, seats, design=kind)
    for block in range(8):
        seatings = [design.game(block * bots + shift)[1] for shift in range(bots)]
        assert all(sorted(column) == list(range(bots)) for column in zip(*seatings, strict=True))
        assert max(Counter(seatings[0]).values()) == math.ceil(seats / bots)


@pytest.mark.parametrize(("bots", "seats"), [(4, 4), (3, 2), (5, 3)])
def test_a_balanced_replicate_has_every_seating_once(bots, seats):
    design = design_of(bots, seats)
    seatings = [tuple(design.game(n)[1]) for n in range(design.blocks_per_replicate * bots)]
    assert sorted(seatings) == list(itertools.permutations(range(bots), seats))


@pytest.mark.parametrize("sizes", [(6, 6), (4, 6), (2, 3, 4), (5,), (4, 4, 4), (1, 7)])
def test_balanced_gives_each_seat_each_combination_of_values_once(sizes):
    design = design_of(4, 4, {f"factor-{n}": range(size) for n, size in enumerate(sizes)})
    for crossing in range(2):
        count = math.prod(sizes)
        blocks = [design.block(crossing * count + index).factors for index in range(count)]
        for seat in range(4):
            held = [tuple(values[seat] for values in block.values()) for block in blocks]
            assert sorted(held) == list(itertools.product(*map(range, sizes)))
        for block in blocks:
            assert [len(set(values)) for values in block.values()] == [min(4, n) for n in sizes]


def test_balanced_brings_every_line_up_of_values_together():
    design = design_of(4, 4, SIX_BY_SIX)
    assert len({frozenset(design.block(n).factors["faction"]) for n in range(720)}) == 15


def test_no_deal_repeats_and_no_seed_tunes_on_a_held_out_deal():
    for seed in (1, 2, "any text"):
        tuning, held_out = (design_of(2, 2, seed=seed, held_out=flag) for flag in (False, True))
        deals = [{each.block(n).seed for n in range(20_000)} for each in (tuning, held_out)]
        assert list(map(len, deals)) == [20_000, 20_000]
        assert max(deals[0]) < HELD_OUT <= min(deals[1]) <= max(deals[1]) < 2**32


def test_balanced_blocks_never_change_so_saved_studies_keep_replaying():
    design = design_of(4, 4, SIX_BY_SIX, seed=7)
    block, bots = design.game(1_001)
    assert (block.seed, bots) == (2100970523, [1, 0, 3, 2])
    assert block.factors == {"faction": [5, 3, 2, 4], "circle": [1, 4, 3, 2]}
