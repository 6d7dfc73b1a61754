"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(panel: str, *names: str, metavar: str | None = None, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


Backend = Annotated[
    list[str] | None,
    option(
        "Sources",
        "-S",
        "--backend",
        metavar="NAME[,NAME]",
        help="ddgs (the default), wikipedia, openalex…; `search-agent plugins` lists all.",
    ),
]
Profile = Annotated[
    str | None,
    option(
        "Sources", "-p", "--profile", metavar="NAME", help="web, news, science, reference, tech, or your own."
    ),
]
Docs = Annotated[
    list[Path] | None,
    option("Sources", "--docs", metavar="PATH", help="Search this folder or file. Without -S, not the web."),
]
Urls = Annotated[
    list[str] | None,
    option("Sources", "--url", metavar="URL", help="Read this page. Without -S, search nothing."),
]
Sites = Annotated[
    list[str] | None, option("Sources", "--site", metavar="DOMAIN", help="Use only these sites.")
]
ExcludedSites = Annotated[
    list[str] | None, option("Sources", "--exclude-site", metavar="DOMAIN", help="Never use these sites.")
]
Since = Annotated[
    str | None, option("Sources", "--since", metavar="DATE", help="Leave out pages dated earlier.")
]
Today = Annotated[
    str | None, option("Sources", "--today", metavar="DATE", help='The day that "today" means.')
]
WikipediaLanguage = Annotated[
    str | None,
    option("Sources", "--wikipedia-lang", metavar="CODE", help="Which Wikipedia; by default the question's."),
]
NoCache = Annotated[bool, option("Sources", "--no-cache", help="Neither read nor write the cache.")]

Model = Annotated[str | None, option("Model", "--model", metavar="NAME", help="The language model.")]
Host = Annotated[str | None, option("Model", "--host", metavar="URL", help="The model's server.")]
Thinking = Annotated[
    bool | None,
    option("Model", "--thinking/--no-thinking", help="Let a reasoning model think. Off by default."),
]
SecondOpinion = Annotated[
    bool | None,
    option(
        "Model",
        "--second-opinion/--no-second-opinion",
        help="Let a local entailment model test the language model's statements too.",
    ),
]
Temperature = Annotated[float | None, option("Model", "--temperature", metavar="N", help="0.1 by default.")]

MaxSearches = Annotated[
    int | None, option("Budget", "--max-searches", metavar="N", help="Searches in a run.")
]
MaxTokens = Annotated[
    int | None, option("Budget", "--max-tokens", metavar="N", help="Model tokens in a run.")
]
MaxSeconds = Annotated[
    float | None, option("Budget", "--max-seconds", metavar="N", help="Seconds for a run.")
]
MaxCost = Annotated[float | None, option("Budget", "--max-cost", metavar="USD", help="Model cost of a run.")]

Language = Annotated[
    str | None,
    option("Output", "--lang", metavar="CODE", help="The answer's language; by default the question's."),
]
Json = Annotated[bool, option("Output", "--json", help="Print the result as JSON.")]
NoSave = Annotated[bool, option("Output", "--no-save", help="Keep the run out of the run store.")]
Charts = Annotated[
    Path | None,
    option(
        "Output", "--charts", metavar="FOLDER", help="For charts and their CSV; by default a new one here."
    ),
]
Verbose = Annotated[
    bool, option("Output", "-v", "--verbose", help="Show the plan, the routes and what each filter kept.")
]

Concurrency = Annotated[int, typer.Option(min=1, max=256, metavar="N", help="How many to work on at once.")]
