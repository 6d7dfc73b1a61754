"""Limits on a whole tree of processes. The system's own are for each one, and do not hold for root."""

import os
from contextlib import suppress
from pathlib import Path

from search_agent.adapters.sandbox import limits


def excess_of(root: int) -> str | None:
    """What the descendants of a process use too much of."""
    waiting, count, pages = [root], 0, 0
    while waiting:
        process = Path(f"/proc/{waiting.pop()}")
        # It may end while it is being looked at.
        with suppress(OSError, IndexError):
            pages += int((process / "statm").read_text().split()[1])
            for thread in (process / "task").iterdir():
                count += 1
                waiting += map(int, (thread / "children").read_text().split())
                if count > limits.PROCESSES:
                    return limits.TOO_MANY_PROCESSES
    return limits.TOO_MUCH_MEMORY if pages * os.sysconf("SC_PAGE_SIZE") > limits.MEMORY_BYTES else None
