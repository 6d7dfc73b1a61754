"""`search-agent eval`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from search_agent.domain.text.inert import encodable
from search_agent.interfaces.cli import flags
from search_agent.interfaces.cli.run_flags import RunFlags, with_run_flags
from search_agent.ports.errors import InvalidInput

EPILOG = (
    "A set that brings its own pages is answered from those alone, unless -S, --docs or --url name other "
    "sources. The same command resumes an interrupted evaluation. `python -m search_agent.eval A B` compares "
    "two saved ones.\n\nExit codes: 0 every case ran, 2 a wrong call, 4 some case crashed or failed."
)


@with_run_flags
def evaluate(
    *,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="The cases, or a folder with cases.jsonl."),
    ] = None,
    flagged_file: Annotated[
        Path | None, typer.Option("--eval", metavar="FILE", help="The same as FILE.")
    ] = None,
    label: Annotated[
        str, typer.Option("--eval-label", "--label", metavar="TEXT", help="A name to save it under.")
    ] = "",
    out: Annotated[
        Path | None,
        typer.Option(
            "--eval-out",
            "--out",
            metavar="PATH",
            help="Where to save: a .json file or a folder. Default: eval_runs.",
        ),
    ] = None,
    no_save: Annotated[bool, typer.Option("--eval-no-save", "--no-save", help="Write nothing.")] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Run a random N of the cases.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the cases for --limit.")] = 0,
    passages_only: Annotated[
        bool, typer.Option("--passages-only", help="Measure only the passages found. Needs no model.")
    ] = False,
    grader: Annotated[
        bool,
        typer.Option("--grader", help="Also let a model grade: GRADER_LLM_MODEL, or the one under test."),
    ] = False,
    baseline: Annotated[
        bool, typer.Option("--baseline", help="Measure a plain pipeline instead: one search, one prompt.")
    ] = False,
    question_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column with the questions.")
    ] = None,
    answer_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column with the answers.")
    ] = None,
    concurrency: flags.Concurrency = 1,
    run: RunFlags,
    as_json: Annotated[bool, flags.option("Output", "--json", help="Print the figures as JSON.")] = False,
) -> int:
    """Measure the answers on a data set."""
    import asyncio

    from search_agent.eval import runner
    from search_agent.eval.datasets import Columns, load_dataset
    from search_agent.eval.report import render
    from search_agent.eval.saved import Destination
    from search_agent.eval.setup import Setup
    from search_agent.interfaces.cli.progress import Tally

    path = file or flagged_file
    if not path or (file and flagged_file):
        raise InvalidInput("Give one file of cases: after `eval`, or with --eval.")
    if out and no_save:
        raise InvalidInput("Give --eval-out or --eval-no-save, not both.")
    dataset = load_dataset(path, Columns(question_column, answer_column))
    destination = None if no_save else Destination(out or Path("eval_runs"))
    with Tally("cases", resumable=not no_save) as tally:
        work = runner.evaluate(
            dataset,
            Setup(
                model=run.model,
                host=run.host,
                thinking=run.thinking,
                settings=run.settings,
                options=run.options,
            ),
            limit=limit,
            seed=seed,
            label=encodable(label),
            passages_only=passages_only,
            graded=grader,
            baseline=baseline,
            concurrency=concurrency,
            destination=destination,
            on_progress=tally.count,
            on_event=tally.hear,
        )
        evaluation = asyncio.run(work)
    if as_json:
        sys.stdout.write(json.dumps(evaluation.model_dump(mode="json", exclude={"cases"}), indent=2) + "\n")
    else:
        sys.stdout.write(render(evaluation))
    if destination:
        sys.stderr.write(f"Saved as {destination.saved_as}\n")
    return 0 if all(outcome.ran and outcome.is_final for outcome in evaluation.cases) else 4
