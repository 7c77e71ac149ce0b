"""Choosing one of a few options, or of thousands, by typing."""

from __future__ import annotations

import itertools
import re
import shutil
import string
import unicodedata
from collections import Counter
from collections.abc import Sequence

PAGE = 20
LEAVE = ("q", "quit", "exit")
HELP = """Type an option's number or its name. Other words narrow the list to the options that
hold them all. Enter shows more of a long list, * shows all again, and q leaves the game."""


class Quit(Exception):
    """The person has left."""


def ask(prompt: str) -> str:
    """A line from the person. The end of input, and Ctrl-C, mean that they have left."""
    try:
        return input(prompt).lstrip("\ufeff").strip()
    except (EOFError, KeyboardInterrupt):
        print()
        raise Quit from None
    except UnicodeDecodeError:
        return "\ufffd"


def choose(labels: Sequence[str]) -> int:
    """The place of the label that the person picks."""
    folded = [_folded(label) for label in labels]
    names = _names(folded)
    mark = "#" if any(name.isdecimal() for name in names) else ""
    everything = listed = list(range(len(labels)))
    first = 0
    _show(labels, listed, first, mark)
    while True:
        typed = _folded(ask("> "))
        numbered = re.fullmatch(rf"{mark or '#?'}([0-9]{{1,9}})[.)]?", typed)
        if typed in names:
            return names[typed]
        if numbered and 1 <= int(numbered[1]) <= len(labels):
            return int(numbered[1]) - 1
        if typed in LEAVE:
            raise Quit
        if typed in ("?", "help"):
            print(HELP)
            continue
        if not typed and len(listed) == 1:
            return listed[0]
        if not typed:
            first = first + PAGE if first + PAGE < len(listed) else 0
        elif typed == "*":
            listed, first = everything, 0
        elif found := _narrowed(folded, listed, typed) or _narrowed(folded, everything, typed):
            if len(found) == 1 and len(labels) <= PAGE and not numbered:
                return found[0]  # the whole list was in sight, so this is no surprise
            listed, first = found, 0
        else:
            print(f"No option fits that. Type {mark}1 to {mark}{len(labels)}, or ? for help.")
            continue
        _show(labels, listed, first, mark)


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _names(folded: Sequence[str]) -> dict[str, int]:
    """What picks an option outright. Among "bid 0" to "bid 7", a 3 must mean "bid 3"."""
    uses = Counter(folded)
    names = {label: at for at, label in enumerate(folded) if uses[label] == 1}
    stems = {label.rstrip(string.digits) for label in folded}
    if len(stems) == 1 < len(names):
        names |= {label.removeprefix(min(stems)): at for label, at in names.items()}
    names.pop("", None)
    return names


def _narrowed(folded: Sequence[str], among: list[int], typed: str) -> list[int]:
    """The options in which each typed word starts a word. A number must be the whole number."""
    words = [
        re.compile(rf"(?<!\d){word}(?!\d)" if word.isdecimal() else rf"(?<!\w){re.escape(word)}")
        for word in typed.split()
    ]
    return [at for at in among if all(word.search(folded[at]) for word in words)]


def _show(labels: Sequence[str], listed: list[int], first: int, mark: str) -> None:
    page = listed[first : first + PAGE]
    digits = len(f"{mark}{len(labels)}")
    cells = [f"  {mark + str(at + 1):>{digits}}  {labels[at]}" for at in page]
    width = max(map(len, cells)) + 2
    columns = max(1, min(shutil.get_terminal_size().columns // width, len(cells) // 5))
    height = -(-len(cells) // columns)
    stacks = (cells[top : top + height] for top in range(0, len(cells), height))
    for row in itertools.zip_longest(*stacks, fillvalue=""):
        print("".join(cell.ljust(width) for cell in row).rstrip())
    if len(listed) > PAGE:
        print(
            f"Showing {first + 1:,} to {first + len(page):,} of {len(listed):,}. "
            "Type words to narrow the list, or Enter for more."
        )
    elif len(listed) < len(labels):
        take = "Enter plays it, and " if len(listed) == 1 else ""
        print(f"{len(listed)} of {len(labels):,} options. {take}* shows all.")
