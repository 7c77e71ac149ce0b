"""The public interface is the one that is pinned, and the one that the manual lists."""

import importlib
from dataclasses import dataclass

import pytest

from tests.interface.listing import interface, newly_required, parts, pinned, reference


def test_nothing_public_has_gone_or_changed():
    assert sorted(pinned() - interface()) == []


def test_nothing_became_public_by_accident():
    assert sorted(interface() - pinned()) == []


@pytest.mark.parametrize("module", reference())
def test_a_module_exports_what_the_manual_lists(module):
    assert sorted(importlib.import_module(module).__all__) == sorted(reference()[module])


@dataclass
class Face:
    pips: int


class Cup:
    def __init__(self, sides, count=1):
        self.sides, self._count = sides, count

    def tip(self, *, gently=True): ...


def lines(value):
    return {"it", *parts("it", value, True)}


def test_the_pin_sees_arguments_methods_and_attributes():
    arguments = {"it(0: sides)", "it(1: count=...)", "it.tip(gently=...)"}
    assert lines(Cup) == {"it", "it.sides", "it.tip", *arguments}


def test_the_pin_follows_a_result_that_has_no_public_name():
    def roll() -> list[Face] | None: ...

    assert lines(roll) == {"it", "it().pips"}


def test_a_new_argument_needs_a_default():
    before = lines(lambda sides: None)
    assert newly_required(before, lines(lambda sides, count: None)) == ["it(1: count)"]
    assert newly_required(before, lines(lambda sides, count=1: None)) == []
