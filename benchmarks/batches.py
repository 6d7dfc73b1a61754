"""A batch of 10,000 lines against one of 1,000: python -m benchmarks.batches"""

import json
import subprocess
import time
from pathlib import Path

from benchmarks import rig
from benchmarks.facts import vault
from benchmarks.library import HOSTS
from benchmarks.measuring import COMMAND, megabytes, tell

_AT_ONCE = 64


def write_lines(web: rig.Rig, environment: dict[str, str], count: int) -> str:
    """Each asks of a page of its own, so that no cache can answer it."""
    path = Path(environment["HOME"]) / "lines.jsonl"
    with path.open("w") as file:
        for number in range(count):
            url = f"{web.url.replace(HOSTS[0], HOSTS[number % len(HOSTS)])}/vault/{number}.html"
            print(json.dumps({"id": number, "query": vault(number).question, "urls": [url]}), file=file)
    return str(path)


def measure(web: rig.Rig, count: int) -> float:
    with web.environment(LLM_CONCURRENCY=_AT_ONCE) as environment:
        out = Path(environment["HOME"]) / "results.jsonl"
        command = [
            *COMMAND,
            "batch",
            write_lines(web, environment, count),
            "--out",
            out,
            "--concurrency",
            str(_AT_ONCE),
        ]
        started, peak = time.monotonic(), 0.0
        with subprocess.Popen(
            command, env=environment, cwd=environment["HOME"], stderr=subprocess.DEVNULL
        ) as batch:
            while batch.poll() is None:
                peak = max(peak, megabytes(batch.pid))
                web.calls()
                time.sleep(0.25)
        seconds, rows = time.monotonic() - started, map(json.loads, out.read_text().splitlines())
        right = sum(row["short_answer"] == vault(row["id"]).value for row in rows)
    tell(f"{count:,} lines", f"{seconds:.0f} s; peak {peak:.0f} MB; {right:,} right")
    return seconds


def main() -> None:
    with rig.running() as web:
        few, many = measure(web, 1000), measure(web, 10_000)
    tell("  times as long", f"{many / few:.1f}")


if __name__ == "__main__":
    main()
