"""Puts one set's questions to another set's pages with `--docs`, and measures the passages that are shown.

Usage: python -m scripts.score_across_languages PAGES QUESTIONS...

The sets are translations of each other, with the same case ids, as XQuAD's are. The pages and the answers are
those of PAGES. Of each QUESTIONS it takes the half that nothing was tuned on; `FILE:100` takes 100 of those.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

from scripts.fitting import half_of
from search_agent.eval.datasets import load_dataset
from search_agent.eval.report import render
from search_agent.eval.runner import evaluate
from search_agent.eval.setup import Setup

if __name__ == "__main__":
    original = load_dataset(Path(sys.argv[1]))
    answers = {case.case_id: case.answers for case in original.cases}
    with tempfile.TemporaryDirectory() as folder:
        for number, page in enumerate(original.pages):
            text = "\n\n".join([f"# {page.title}", *page.text.splitlines()])
            Path(folder, f"{number}.md").write_text(text, encoding="utf-8")
        for name in sys.argv[2:]:
            questions = half_of(name, tuning=False)
            cases = tuple(
                case.model_copy(update={"answers": answers[case.case_id]})
                for case in questions.cases
                if answers.get(case.case_id)
            )
            dataset = questions.model_copy(update={"cases": cases})
            work = evaluate(dataset, Setup(options={"docs": folder}), passages_only=True)
            print(render(asyncio.run(work)), flush=True)
