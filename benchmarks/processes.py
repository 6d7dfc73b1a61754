"""Whole processes, beside two similar tools: python -m benchmarks.processes [FOLDER]

FOLDER holds the peers' environments, as docs/performance.md describes. Without it they are left out.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks import rig
from benchmarks.facts import FACTS
from benchmarks.measuring import COMMAND, spread, tell, timed

PEERS = ("gpt_researcher", "smolagents")
_TIMES = 10


def peer_command(folder: Path, peer: str) -> list[str]:
    return [str(folder / peer / "bin" / "python"), str(Path(__file__).with_name("peers") / f"with_{peer}.py")]


def start_up(web: rig.Rig) -> None:
    with web.environment() as environment:
        for label, command in {
            "--help": [*COMMAND, "--help"],
            "import search_agent": [sys.executable, "-c", "import search_agent"],
        }.items():
            tell(label, spread([timed(command, environment)[0] for _ in range(_TIMES)]))


def repeated(web: rig.Rig) -> None:
    seconds, calls = [], 0
    with web.environment() as environment:
        for fact in FACTS:
            timed(command := [*COMMAND, "ask", fact.question], environment)
            web.calls()
            seconds.append(timed(command, environment)[0])
            calls += len(web.calls())
    tell("A repeated question", f"{spread(seconds)}; {calls} calls")


def side_by_side(web: rig.Rig, folder: Path | None) -> None:
    """The tools take turns, so that a busy moment slows all of them."""
    tools = {"search-agent": [*COMMAND, "ask"]} | {
        peer: peer_command(folder, peer) for peer in PEERS if folder
    }
    runs: dict[str, list] = {name: [] for name in tools}
    for turn, fact in enumerate([FACTS[0], *FACTS]):
        for name, command in tools.items():
            with web.environment() as environment:
                web.calls()
                seconds, answer = timed([*command, fact.question], environment)
            # The first turn compiles each tool's modules.
            runs[name] += [(seconds, fact.value in answer, web.calls())] if turn else []
    for name, own in runs.items():
        tell(f"{name}, a question as a process", spread([seconds for seconds, _, _ in own]))
        counts = [
            statistics.median(sum(call["kind"] == kind for call in calls) for *_, calls in own)
            for kind in ("search", "page", "model")
        ]
        tell(
            "  right; searches, pages with robots.txt, model calls",
            "{} of {}; {:g}, {:g}, {:g}".format(sum(run[1] for run in own), len(own), *counts),
        )
        if folder:
            prompts = [[call["what"] for call in calls if call["kind"] == "model"] for *_, calls in own]
            tokens = count_tokens(folder, prompts)
            tell(
                "  prompt tokens (cl100k): median, most", f"{statistics.median(tokens):,.0f}, {max(tokens):,}"
            )
    ours, *theirs = (statistics.median(run[0] for run in own) for own in runs.values())
    if theirs:
        tell("Our time against the faster peer's", f"{ours / min(theirs):.2f}")


def count_tokens(folder: Path, prompts: list[list[str]]) -> list[int]:
    python, script = peer_command(folder, "gpt_researcher")
    command = [python, Path(script).with_name("token_counts.py")]
    return json.loads(
        subprocess.run(command, input=json.dumps(prompts), capture_output=True, text=True, check=True).stdout
    )


def main() -> None:
    with rig.running() as web:
        start_up(web)
        repeated(web)
        side_by_side(web, Path(sys.argv[1]).absolute() if sys.argv[1:] else None)


if __name__ == "__main__":
    main()
