"""Rewrite the playthroughs after a change of rules: `python -m tests.playthroughs`."""

from tests.playthroughs.games import GAMES, file_of, text_of

for name in GAMES:
    file_of(name).write_text(text_of(name), encoding="utf-8", newline="\n")
    print(file_of(name))
