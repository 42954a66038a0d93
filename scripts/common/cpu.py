"""Reads the CPU time of processes. It works only on Linux."""

from contextlib import suppress
from pathlib import Path


def cpu_microseconds(processes: list[int]) -> int:
    """Returns the CPU time that these processes have used."""
    total = 0
    for process in processes:
        # The time of a process that has just ended is counted in its parent's.
        with suppress(FileNotFoundError, ProcessLookupError):
            # These four fields count the process's own time and that of its exited children, in hundredths of a second.
            total += sum(map(int, Path(f"/proc/{process}/stat").read_text().split(") ")[1].split()[11:15]))
    return total * 10_000
