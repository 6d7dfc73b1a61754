"""The commands. Each imports what it needs when it runs, so that `--help` is instant."""

from typing import Annotated

import typer

from search_agent.interfaces.cli import (
    ask_command,
    audit_command,
    batch_command,
    check_command,
    doctor_command,
    eval_command,
    mcp_command,
    plugins_command,
    research_command,
    runner_command,
    runs_command,
    serve_command,
    worker_command,
)
from search_agent.version import __version__

app = typer.Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})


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


app.command("ask", epilog=ask_command.EPILOG)(ask_command.ask)
app.command("research", epilog=research_command.EPILOG)(research_command.research)
app.command("check", epilog=check_command.EPILOG)(check_command.check)
app.command("batch", epilog=batch_command.EPILOG)(batch_command.batch)
app.add_typer(runs_command.app, name="runs")
app.command("audit", epilog=audit_command.EPILOG)(audit_command.audit)
app.command("eval", epilog=eval_command.EPILOG)(eval_command.evaluate)
app.command("serve", epilog=serve_command.EPILOG)(serve_command.serve)
app.command("mcp", epilog=mcp_command.EPILOG)(mcp_command.mcp)
app.command("worker", epilog=worker_command.EPILOG)(worker_command.worker)
app.command("runner", epilog=runner_command.EPILOG)(runner_command.runner)
app.command("doctor", epilog=doctor_command.EPILOG)(doctor_command.doctor)
app.command("plugins")(plugins_command.plugins)
