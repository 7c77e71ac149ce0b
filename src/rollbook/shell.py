"""Commands for people to paste."""

import os
import shlex
import subprocess

from rollbook.printable import printable_lines


def command_line(*words: object) -> str:
    """`rollbook` and these words, quoted for this platform's shell."""
    texts = ["rollbook", *map(str, words)]
    return printable_lines(subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts))
