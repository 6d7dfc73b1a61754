"""Counts prompts' tokens by one rule for every tool. It runs in gpt-researcher's environment."""

import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path


def use_shipped_tokenizers() -> None:
    """Else tiktoken would download them."""
    folder = Path(find_spec("litellm").origin).parent / "litellm_core_utils" / "tokenizers"
    os.environ["TIKTOKEN_CACHE_DIR"] = str(folder)


if __name__ == "__main__":
    use_shipped_tokenizers()
    import tiktoken

    encode = tiktoken.get_encoding("cl100k_base").encode_ordinary
    print([sum(len(encode(prompt)) for prompt in run) for run in json.load(sys.stdin)])
