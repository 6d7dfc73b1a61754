"""`search-agent index`."""

from pathlib import Path
from typing import Annotated

import typer

EPILOG = (
    "A question on a large folder does not wait for all of it to be embedded; this does the rest. Give the "
    "same paths as to `ask`. Questions can be asked meanwhile, and after a stop it goes on where it was.\n\n"
    "Exit codes: 0 all is embedded, 2 a wrong call, 4 the model or the index cannot be used."
)


def index(
    *, docs: Annotated[list[Path], typer.Option("--docs", metavar="PATH", help="A folder or a file.")]
) -> int:
    """Index and embed your files ahead of any question."""
    import asyncio

    from search_agent.adapters.search.docs.backend import DocsBackend
    from search_agent.interfaces.cli.progress import ProgressDisplay
    from search_agent.wiring.container import open_container

    container = open_container()

    async def complete() -> None:
        async with container.exit_stack():
            for backend in container.adapters().docs(docs):
                assert isinstance(backend.adapter, DocsBackend)
                await backend.adapter.complete(display.show)

    with ProgressDisplay(verbose=False) as display:
        asyncio.run(complete())
    typer.echo("The index is complete.")
    return 0
