"""`serve` under load: python -m benchmarks.serving [RUNS]"""

import asyncio
import json
import re
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import httpx

from benchmarks import rig
from benchmarks.facts import vault
from benchmarks.measuring import COMMAND, megabytes, tell

STREAMS = 50


@contextmanager
def serving(environment: dict[str, str]) -> Iterator[tuple[int, str]]:
    command = [*COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(
        command, env=environment, cwd=environment["HOME"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.pid, re.search(r"http://\S+", server.stderr.readline())[0]
        finally:
            server.terminate()


async def is_its_own(client: httpx.AsyncClient, number: int, **fields: object) -> bool:
    """Whether a stream ends with its own vault's code, cited from that vault's page alone."""
    fact, lines = vault(number), []
    async with client.stream("POST", "stream", json={"query": fact.question, **fields}) as reply:
        lines = [line async for line in reply.aiter_lines() if line.startswith("data: ")]
    result = json.loads(lines[-1][6:])["result"]
    paths = [urlsplit(source["url"]).path for source in result["sources"]]
    return (result["short_answer"], paths) == (fact.value, [f"/vault/{number}.html"])


async def burst(client: httpx.AsyncClient, first: int, label: str) -> None:
    started, waits = time.monotonic(), []
    streams = asyncio.gather(*(is_its_own(client, first + n, no_cache=True) for n in range(STREAMS)))
    async with httpx.AsyncClient(base_url=client.base_url, timeout=60, trust_env=False) as prober:
        while not streams.done():
            asked = time.monotonic()
            (await prober.get("health")).raise_for_status()
            waits.append(1000 * (time.monotonic() - asked))
            await asyncio.sleep(0.05)
    tell(label, f"{sum(await streams)} of {STREAMS} right, in {time.monotonic() - started:.1f} s")
    figures = statistics.median(waits), statistics.quantiles(waits, n=20)[-1], max(waits), len(waits)
    tell(
        "  /health meanwhile: median, 95th percentile, worst",
        "{:.0f}, {:.0f}, {:.0f} ms (n={})".format(*figures),
    )


def bad_client(address: str, number: int) -> socket.socket:
    """It starts a stream, and never reads."""
    body = json.dumps({"query": vault(number).question})
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    client.connect(("127.0.0.1", urlsplit(address).port))
    head = "POST /stream HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    client.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
    return client


async def measure(pid: int, address: str, runs: int) -> None:
    async with httpx.AsyncClient(base_url=address, timeout=300, trust_env=False) as client:
        await is_its_own(client, 0)
        await burst(client, 100, f"{STREAMS} streams at once, no cache")
        with ExitStack() as stuck:
            clients = [stuck.enter_context(bad_client(address, 200 + number)) for number in range(20)]
            await asyncio.sleep(0.5)
            for vanished in clients[::2]:
                vanished.close()
            while (await client.get("health")).json()["running"]:  # noqa: ASYNC110
                await asyncio.sleep(0.2)
            states = [run["status"] for run in (await client.get("api/runs?limit=20")).json()]
            tell(
                "10 clients that never read, 10 that vanish",
                f"{states.count('answered')} of 20 runs answered",
            )
            await burst(client, 300, "  and with those 10 still connected")
        right, sizes = 0, []
        for first in range(1000, 1000 + runs, STREAMS):
            right += sum(await asyncio.gather(*(is_its_own(client, first + n) for n in range(STREAMS))))
            sizes.append(f"{megabytes(pid):.0f}")
        tell(f"{runs:,} more runs", f"{right:,} right")
        tell(f"  memory after each {2 * STREAMS}, in MB", " ".join(sizes[1::2]))


def main() -> None:
    # Else the queue for the model, which is a setting, would be all that is measured.
    with (
        rig.running() as web,
        web.environment(LLM_CONCURRENCY=STREAMS) as environment,
        serving(environment) as server,
    ):
        asyncio.run(measure(*server, int(sys.argv[1]) if sys.argv[1:] else 1000))


if __name__ == "__main__":
    main()
