"""Benchmarks and long-running trials. README.md in this folder lists them."""
