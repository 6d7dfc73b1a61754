"""What the scripted model replies. It finds an answer only if the prompt holds it."""

import json
import math
import re
import zlib
from typing import Any

from benchmarks.facts import Fact, facts_in


def reply_to(body: dict[str, Any], prompts: list[str]) -> str:
    """`prompts` are the texts of its messages."""
    if step := body.get("response_format", {}).get("json_schema", {}).get("name"):
        facts = facts_in(re.split(r"(?:Question|Claim): ", prompts[-1])[-1])
        return json.dumps(_ours(step, prompts[-1], facts))
    fact = facts_in(whole := "\n".join(prompts))[0]
    return _smolagents(prompts, fact) if "final_answer" in prompts[0] else _gpt_researcher(whole, fact)


def embedding_of(text: str | list[int]) -> list[float]:
    """A bag of words or tokens. Its shared part lifts it to where real embeddings lie."""
    bag = [0.0] * 255
    for piece in set(text.lower().split() if isinstance(text, str) else text):
        bag[zlib.crc32(str(piece).encode()) % len(bag)] += 1
    length = math.hypot(*bag) or 1
    return [0.6, *(count / length for count in bag)]


def keywords(fact: Fact) -> list[str]:
    words = [word for word in re.findall(r"[\w.]+", fact.question)[1:] if len(word) > 3 or word[0].isupper()]
    return [" ".join(words), " ".join(words[1:]), f"{' '.join(words[:-1])} documentation"]


def _ours(step: str, prompt: str, facts: list[Fact]) -> dict[str, Any]:
    sentences = re.findall(r"^\[(\d+)\] (.*)", prompt, re.MULTILINE)
    found = [(fact, int(number), text) for fact in facts for number, text in sentences if fact.words in text]
    if step == "plan":
        claims = [{"text": fact.question, "queries": keywords(fact)} for fact in facts]
        queries = [query for claim in claims for query in claim["queries"]][:5]
        return {"intent": "factual", "queries": queries, "claims": claims if len(claims) > 1 else []}
    if step == "judge":
        findings = [
            {"sentences": [n], "stance": "supports", "value": f.value, "score": 0.9} for f, n, _ in found
        ]
        return {"findings": findings, "answer": found[0][2] if found else ""}
    if step == "outline":
        sections = [
            {"heading": "Findings", "question": f.question, "queries": keywords(f)} for f in facts_in(prompt)
        ]
        return {"title": "Findings", "sections": sections}
    if step == "summary":
        return {"statements": [{"text": text, "sentences": [int(number)]} for number, text in sentences[:1]]}
    return {
        "statements": [{"text": text, "sentences": [number]} for _, number, text in found],
        "sections": [],
    }


def _gpt_researcher(prompt: str, fact: Fact) -> str:
    if "agent_role_prompt" in prompt:
        return json.dumps({"server": "Agent", "agent_role_prompt": "You are a careful researcher."})
    return json.dumps(keywords(fact)) if "search queries" in prompt else _answer(prompt, fact)


def _smolagents(prompts: list[str], fact: Fact) -> str:
    """The shortest way that reads a page: search, open the first hit, answer."""
    seen = [prompt for prompt in prompts[1:] if "Observation:" in prompt]
    if not seen:
        code = f"print(web_search({fact.question!r}))"
    elif len(seen) == 1:
        code = f"print(visit_webpage({re.findall(r'http://[^)]+', seen[0])[0]!r}))"
    else:
        code = f"final_answer({_answer(seen[-1], fact)!r})"
    return f"Thought: One step at a time.\n<code>\n{code}\n</code>"


def _answer(prompt: str, fact: Fact) -> str:
    words, held = (" ".join(re.findall(r"\w+", text)) for text in (fact.words, prompt))
    return fact.value if words in held else "It was not found."
