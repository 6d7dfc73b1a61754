"""One question through gpt-researcher, with its defaults but for the addresses."""

import asyncio
import os
import sys

from token_counts import use_shipped_tokenizers


async def main() -> None:
    use_shipped_tokenizers()
    os.environ.update(
        RETRIEVER="searx",
        SEARX_URL=os.environ["SEARXNG_URL"],
        OPENAI_BASE_URL=os.environ["LLM_BASE_URL"],
        OPENAI_API_KEY="none",
        COMPRESSION_THRESHOLD="0",
        LITELLM_LOCAL_MODEL_COST_MAP="True",
    )
    from gpt_researcher import GPTResearcher

    researcher = GPTResearcher(sys.argv[1], verbose=False)
    await researcher.conduct_research()
    print(await researcher.write_report())


asyncio.run(main())
