"""One question through smolagents' CodeAgent, with its own page reader and a search tool for the rig."""

import os
import sys

import requests
from smolagents import CodeAgent, OpenAIServerModel, VisitWebpageTool, tool


@tool
def web_search(query: str) -> str:
    """Searches the web.

    Args:
        query: What to search for.
    """
    hits = requests.get(f"{os.environ['SEARXNG_URL']}/search", {"q": query}, timeout=30).json()["results"]
    return "\n\n".join(f"[{hit['title']}]({hit['url']})\n{hit['content']}" for hit in hits)


model = OpenAIServerModel("scripted", api_base=os.environ["LLM_BASE_URL"], api_key="none")
print(CodeAgent([web_search, VisitWebpageTool()], model, verbosity_level=0).run(sys.argv[1]))
