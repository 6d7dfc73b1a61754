"""`search-agent doctor`."""

from typing import Annotated

import typer

from search_agent.interfaces.cli import flags

EPILOG = (
    "It makes one search on each backend, and 13 small calls to a language model. With --live it calls each "
    "model once, and also reads a web page and asks the model hub and a cluster's servers.\n\n"
    "Exit codes: 0 a run can work, 2 a wrong setting, 4 a service that you chose does not work."
)


def doctor(
    *,
    live: Annotated[
        bool,
        typer.Option(
            "--live", help="Send one request to each service, and print a report without secrets to share."
        ),
    ] = False,
    page: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="Test the fetcher on this page. --live takes example.com."),
    ] = None,
    download: Annotated[
        bool, typer.Option("--download", help="Fetch the local models (1.5 GB) to test them.")
    ] = False,
    backend: flags.Backend = None,
    profile: flags.Profile = None,
    model: flags.Model = None,
    host: flags.Host = None,
    thinking: flags.Thinking = None,
    as_json: flags.Json = False,
) -> int:
    """Check the settings and the services, and say what to fix."""
    import asyncio

    from search_agent.config.options import check_options
    from search_agent.domain.sources.urls import is_web_url
    from search_agent.interfaces.doctor.diagnosis import Diagnosis
    from search_agent.interfaces.doctor.examination import Examination
    from search_agent.interfaces.doctor.printout import Printout
    from search_agent.ports.errors import InvalidInput
    from search_agent.wiring.container import open_container

    if page is not None and not is_web_url(page):
        raise InvalidInput("--url takes an address that starts with http:// or https://.")
    try:
        container = open_container(model=model, host=host, thinking=thinking)
        options = check_options({"backend": backend, "profile": profile}, container.clock()().date())
    except InvalidInput as error:
        if not live:
            raise
        # The refusal may name a file in the user's folder.
        printout = Printout(None, live=live, as_json=as_json)
        printout.add(Diagnosis(part="settings", state="wrong", message=str(error)))
        return printout.end()
    printout = Printout(container.layers(), live=live, as_json=as_json)

    async def examine() -> None:
        async with container.exit_stack():
            async for check in Examination(container, options, live, download, page).checks():
                printout.add(check)

    asyncio.run(examine())
    return printout.end()
