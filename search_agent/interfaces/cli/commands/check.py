"""`search-agent check`."""

import io
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from search_agent.interfaces.cli import flags
from search_agent.interfaces.cli.run_flags import RunFlags, do, with_run_flags
from search_agent.ports.errors import InvalidInput

EPILOG = (
    "It takes up to 100,000 words.\n\nExit codes: 0 every claim is supported, 2 a wrong call or setting, "
    "3 some claim is not supported or a citation is faulty, 4 a service failed."
)
_FILE_NAME = re.compile(r"\S+\.(?:md|markdown|txt|html?|docx|pdf)", re.IGNORECASE)


@with_run_flags
def check(
    *,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="TEXT", help="The text, or - for the standard input."),
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option("-f", "--file", metavar="FILE", help="Check this document, web page, deck or message."),
    ] = None,
    cited: Annotated[
        bool, typer.Option("--cited", help="Test each sentence against the link or footnote that it cites.")
    ] = False,
    cited_folder: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Follow a file's relative links within this folder. By default the working folder, "
            "if it holds the file and is not your home; otherwise the file's own.",
        ),
    ] = None,
    text_date: Annotated[
        str | None, typer.Option(metavar="DATE", help="When the text was written, if it does not say.")
    ] = None,
    run: RunFlags,
    no_save: flags.NoSave = False,
    as_json: flags.Json = False,
    verbose: flags.Verbose = False,
) -> int:
    """Give each claim of a text a verdict, with quotes."""
    from search_agent.config.options import CheckOptions
    from search_agent.interfaces.cli.output import exit_code, print_result
    from search_agent.interfaces.cli.progress import ProgressDisplay

    if words and file:
        raise InvalidInput("Give one thing to check: a text, or --file.")
    if str(file) == "-":
        words, file = ["-"], None
    text = None if file else _text(words)
    options: CheckOptions = {
        **run.options,
        "no_save": no_save,
        "cited": cited,
        "cited_folder": cited_folder or (_working_folder(file) if cited and file else None),
        "text_date": text_date,
    }
    with ProgressDisplay(verbose=verbose) as progress:
        result = do(
            run.agent(), lambda agent: agent.check(text, file=file, on_event=progress.show, **options)
        )
    print_result(result, as_json=as_json)
    return exit_code(result)


def _working_folder(file: Path) -> Path | None:
    """A draft in a project may cite `../sources`, but one that was downloaded may not roam through a home."""
    with suppress(OSError, RuntimeError, ValueError):
        folder = Path.cwd().resolve()
        if file.expanduser().resolve().is_relative_to(folder) and not Path.home().resolve().is_relative_to(
            folder
        ):
            return folder
    return None


def _text(words: list[str] | None) -> str | bytes:
    if words == ["-"] or (not words and sys.stdin and not sys.stdin.isatty()):
        return _standard_input()
    if not words:
        raise InvalidInput("Give a text to check, or --file FILE, or - to read the standard input.")
    flags.refuse_stray_files(words)
    text = " ".join(words)
    # `Path` would raise for a text that is too long to be a name.
    if "://" not in text and (os.path.isfile(text) or _FILE_NAME.fullmatch(text)):  # noqa: PTH113
        raise InvalidInput(f"{text} looks like a file's name; to check a file, give --file.")
    return text


def _standard_input() -> str | bytes:
    """As bytes, since it may be a PDF, or a text in any encoding."""
    from search_agent.adapters.checked_text.reader import MAX_BYTES

    if isinstance(sys.stdin, io.TextIOWrapper):
        return bytes(sys.stdin.buffer.read(MAX_BYTES + 1))
    return sys.stdin.read(MAX_BYTES + 1) if sys.stdin else ""
