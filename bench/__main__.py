"""`./dev bench [NAME...]`: run the named benchmarks, or all of them."""

import importlib
import os
import platform
import sys
from pathlib import Path


def main(wanted: list[str]) -> None:
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    names = [file.stem for file in files if "\ndef run(" in file.read_text("utf-8")]
    if unknown := [name for name in wanted if name not in names]:
        sys.exit(f"There is no benchmark {unknown[0]!r}; choose from {', '.join(names)}.")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in wanted or names:
        print(f"\n{name}")
        for line in importlib.import_module(f"bench.{name}").run():
            print(f"  {line}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
