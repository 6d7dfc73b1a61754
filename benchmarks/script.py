"""What the scripted model replies. It finds an answer only if the prompt holds it."""

import json
import re
from typing import Any

from benchmarks.facts import Fact, facts_in


def reply_to(body: dict[str, Any]) -> str:
    step = body.get("response_format", {}).get("json_schema", {}).get("name")
    prompt = body["messages"][-1]["content"]
    facts = facts_in(re.split(r"(?:Question|Claim): ", prompt)[-1])
    return json.dumps(_ours(step, prompt, facts))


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
