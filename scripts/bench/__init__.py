"""Benchmarks, which measure the figures in the docs. They import only `scripts.common` and each other."""
