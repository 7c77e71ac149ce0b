import os
import random
import secrets
import uuid
from random import random as bound_early
from random import shuffle
from uuid import uuid4

import numpy as np
import pytest

from rollbook.calibrate.workers.foreign import UUID_MASK
from rollbook.calibrate.workers.sandbox import Mulberry32, sandbox
from tests.support import cases


def draw_from_everything():
    deck = list(range(20))
    shuffle(deck)
    return [
        deck,
        random.random(),
        random.randint(1, 10**30),
        random.gauss(0, 1),
        bound_early(),
        random.Random().random(),
        random.SystemRandom().random(),
        secrets.token_hex(),
        os.urandom(9),
        uuid4(),
        uuid.uuid1(),
        np.random.random(),
        np.random.default_rng().random(),
        np.random.RandomState().random(),
    ]


def test_mulberry32_gives_the_known_words():
    for case in cases("study")["mulberry32"]:
        generator = Mulberry32(case["seed"])
        assert [generator.word() for _ in case["words"]] == case["words"]


def test_random_is_mulberry32_on_the_deal_and_ids_consume_none_of_it():
    for case in cases("study")["cyclic_blocks"]:
        assert case["deal_seed"] ^ UUID_MASK == case["uuid_seed"]
        with sandbox(case["deal_seed"]):
            made = uuid4()
            os.urandom(5)
            assert [random.random() * 2**32 for _ in range(3)] == case["first_words"]
        assert (made.version, made.time_low) == (4, Mulberry32(case["uuid_seed"]).word())


def test_every_source_follows_the_seed():
    draws = []
    for seed in (1, 1, 2):
        with sandbox(seed):
            draws.append(draw_from_everything())
    assert draws[0] == draws[1]
    assert all(one != other for one, other in zip(draws[0], draws[2], strict=True))


def test_a_game_can_still_seed_save_and_restore():
    expected = random.Random(5).random()
    with sandbox(1):
        assert random.Random(5).random() == expected
        state, first = random.getstate(), random.random()
        random.setstate(state)
        assert random.random() == first
        random.seed(42)
        assert random.getrandbits(32) == Mulberry32(42).word()


def test_everything_is_restored_even_after_a_crash():
    def globals_now():
        owners = (random, random.Random, random._inst, os, uuid)
        return (
            [dict(vars(each)) for each in owners],
            random.getstate(),
            np.random.get_state()[1].tolist(),
        )

    before = globals_now()
    with pytest.raises(KeyError), sandbox(1):
        draw_from_everything()
        raise KeyError
    assert globals_now() == before
