"""The commands. Each imports what it needs when it runs, so that `--help` is instant."""

from typing import Annotated

import typer

from search_agent.interfaces.cli.commands import (
    ask,
    audit,
    batch,
    check,
    doctor,
    evaluate,
    index,
    mcp,
    plugins,
    research,
    runner,
    runs,
    serve,
    worker,
)
from search_agent.interfaces.cli.help import Command, Group
from search_agent.version import __version__

app = typer.Typer(
    cls=Group,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog='Begin with: search-agent ask "Who designed the Sydney Opera House?"\n\n'
    "`search-agent COMMAND --help` tells more of each command.",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"search-agent {__version__}")
        raise typer.Exit


@app.callback()
def search_agent(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A research agent whose answers can be checked.

    With no command it starts a conversation. `-q QUESTION` is the same as `ask QUESTION`.
    """


app.command("ask", cls=Command, epilog=ask.EPILOG)(ask.ask)
app.command("research", cls=Command, epilog=research.EPILOG)(research.research)
app.command("check", cls=Command, epilog=check.EPILOG)(check.check)
app.command("batch", cls=Command, epilog=batch.EPILOG)(batch.batch)
app.command("index", cls=Command, epilog=index.EPILOG)(index.index)
app.add_typer(runs.app, name="runs")
app.command("audit", cls=Command, epilog=audit.EPILOG)(audit.audit)
app.command("eval", cls=Command, epilog=evaluate.EPILOG)(evaluate.evaluate)
app.command("serve", cls=Command, epilog=serve.EPILOG)(serve.serve)
app.command("mcp", cls=Command, epilog=mcp.EPILOG)(mcp.mcp)
app.command("worker", cls=Command, epilog=worker.EPILOG)(worker.worker)
app.command("runner", cls=Command, epilog=runner.EPILOG)(runner.runner)
app.command("doctor", cls=Command, epilog=doctor.EPILOG)(doctor.doctor)
app.command("plugins", cls=Command)(plugins.plugins)
