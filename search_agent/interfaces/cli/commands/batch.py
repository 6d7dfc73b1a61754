"""`search-agent batch`."""

from pathlib import Path
from typing import Annotated

import typer

from search_agent.interfaces.cli import flags
from search_agent.interfaces.cli.run_flags import RunFlags, with_run_flags

EPILOG = (
    'A line has an "id", a "query", a "claim" or a "text" to check, and may have "urls" and "today". '
    "A budget holds for each line. The same command again skips what is done and retries what failed.\n\n"
    "Exit codes: 0 no line failed, 2 a wrong call or setting, 4 some line failed."
)


@with_run_flags
def batch(
    *,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="JSON Lines, CSV, XLSX, or a .txt list of questions."),
    ],
    out: Annotated[
        Path,
        typer.Option("--out", metavar="FILE", help="Gets one JSON result a line. With -, they are printed."),
    ],
    concurrency: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, metavar="N", help="How many lines at once. Default: 4, or 100 in a cluster."
        ),
    ] = None,
    run: RunFlags,
    no_save: flags.NoSave = False,
) -> int:
    """Answer a file of questions, or check a file of claims or texts."""
    import asyncio

    from search_agent.config.options import RunOptions
    from search_agent.interfaces.cli.batch_file import run_file
    from search_agent.interfaces.cli.progress import Tally

    target = None if str(out) == "-" else out
    options: RunOptions = {**run.options, "no_save": no_save}
    with Tally("lines", resumable=bool(target)) as tally:
        statuses = asyncio.run(run_file(run.agent(), options, file, target, concurrency, tally))
    counts = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    typer.echo(f"Results: {counts or 'none, as the file has no lines'}.", err=True)
    return 4 if statuses["failed"] else 0
