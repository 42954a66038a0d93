"""Trials: tests that take too long for CI. Each fails if the guarantee that it checks is broken."""
