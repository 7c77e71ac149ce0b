"""Each case in cases/ marks its findings with `#! CODE`. No other line may have one."""

import re
from pathlib import Path

import pytest

from rollbook.lint import lint_source
from rollbook.lint.rules import EXEMPTIBLE
from tests.support import ROOT

CASES = {
    f"{file.stem}: {title}": source
    for file in sorted((Path(__file__).parent / "cases").glob("*.txt"))
    for title, source in re.findall(
        r"^=== (.*?)\n(.*?)(?=^=== |\Z)", file.read_text(encoding="utf-8"), re.M | re.S
    )
}


def marked(source):
    lines = enumerate(source.split("\n"), 1)
    return [(number, code) for number, line in lines for code in line.partition("#!")[2].split()]


@pytest.mark.parametrize("title", CASES)
def test_exactly_the_marked_lines_are_reported(title):
    source = CASES[title]
    assert sorted((one.line, one.code) for one in lint_source(source)) == marked(source)
    assert bool(marked(source)) != ("innocent" in title)


def test_every_rule_has_a_case_that_breaks_it():
    assert {code for source in CASES.values() for _, code in marked(source)} == {*EXEMPTIBLE}


@pytest.mark.parametrize("code", EXEMPTIBLE)
def test_the_manual_has_a_wrong_and_a_right_example_of_each_rule(code):
    manual = (ROOT / "docs" / "lint.md").read_text(encoding="utf-8")
    wrong, right = re.search(
        rf"### {code}.*?# wrong\n(.*?)# right\n(.*?)```", manual, re.S
    ).groups()
    assert [finding.code for finding in lint_source(wrong)] == [code]
    assert lint_source(right) == []
