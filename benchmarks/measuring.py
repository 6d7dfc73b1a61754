"""What the benchmarks share."""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

COMMAND = [sys.executable, "-m", "search_agent"]


def tell(measure: str, figure: object) -> None:
    print(f"{measure:<58} {figure}", flush=True)


def spread(seconds: Sequence[float]) -> str:
    return f"{statistics.median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f}; n={len(seconds)})"


def megabytes(pid: int, field: str = "VmRSS") -> float:
    """Of a process and of those that it started."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        children = [
            one for task in Path(f"/proc/{pid}/task").glob("*/children") for one in task.read_text().split()
        ]
    except OSError:
        # It, or one of its threads, has just ended.
        return 0
    own = int(found[1]) / 1000 if (found := re.search(rf"{field}:\s+(\d+)", status)) else 0
    return own + sum(megabytes(int(child), field) for child in children)


def timed(command: list[str], environment: dict[str, str]) -> tuple[float, str]:
    started = time.monotonic()
    ran = subprocess.run(command, env=environment, cwd=environment["HOME"], capture_output=True, text=True)
    if ran.returncode:
        raise SystemExit(f"{command} failed:\n{ran.stderr[-3000:]}")
    return time.monotonic() - started, ran.stdout
