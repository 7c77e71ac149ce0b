"""`./dev bench [NAME...]`: run the named benchmarks, or all of them."""

import importlib
import os
import pkgutil
import platform
import sys

import bench

NOT_BENCHMARKS = ("__main__", "measure")


def main(wanted: list[str]) -> None:
    modules = pkgutil.iter_modules(bench.__path__)
    names = [module.name for module in modules if module.name not in NOT_BENCHMARKS]
    if unknown := [name for name in wanted if name not in names]:
        sys.exit(f"There is no benchmark {unknown[0]!r}; choose from {', '.join(names)}.")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in wanted or names:
        print(f"\n{name}")
        for line in importlib.import_module(f"bench.{name}").run():
            print(f"  {line}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
