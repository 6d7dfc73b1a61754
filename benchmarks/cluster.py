"""Throughput by the number of workers, with the model as the bottleneck: python -m benchmarks.cluster"""

from benchmarks import rig
from benchmarks.batches import write_lines
from benchmarks.measuring import COMMAND, tell, timed
from tests.support.databases import Postgres, Redis, workers

_LINES_A_WORKER = 30
_MODEL_SECONDS = 1.0


def main() -> None:
    with rig.running(_MODEL_SECONDS) as web, Postgres() as postgres:
        for count in (1, 2, 4, 8):
            with Redis() as redis:
                shared = {"CLUSTER_DATABASE_URL": postgres.new_database(), "CLUSTER_REDIS_URL": redis.url}
                # As if each worker had a small model of its own.
                with (
                    web.environment(LLM_CONCURRENCY=2, **shared) as environment,
                    workers(count, 4, env=environment),
                ):
                    batch = [
                        *COMMAND,
                        "batch",
                        write_lines(web, environment, lines := count * _LINES_A_WORKER),
                    ]
                    seconds, out = timed([*batch, "--out", "-"], environment)
            answered = out.count('"status":"answered"')
            tell(
                f"{count} worker(s)",
                f"{60 * lines / seconds:.0f} questions a minute; {answered} of {lines} answered",
            )


if __name__ == "__main__":
    main()
