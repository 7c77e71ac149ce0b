"""Benchmarks. Each file with a `run()` is one; it yields the lines of its report."""
