"""Lets the user edit a report's sub-questions, line by line."""

import re
import sys
from collections.abc import Sequence

from search_agent.domain.text.inert import one_line
from search_agent.interfaces.cli.asking import next_line

_HELP = "Enter starts. `2 TEXT` replaces the second, `-2` removes it, `+ TEXT` adds one, and `q` stops."
_COMMAND = re.compile(r"(?P<sign>[-+]?) ?(?P<number>(?<!\+)(?<!\+ )\d{1,3}\b)?[.):]? ?(?P<text>.*)")


def reviewed(planned: Sequence[str]) -> list[str]:
    questions = list(planned)
    while True:
        listed = (f"  {number}. {one_line(text)}\n" for number, text in enumerate(questions, 1))
        sys.stderr.write(f"The plan:\n{''.join(listed)}{_HELP}\n")
        line = next_line("plan> ") or ""
        if line.lower() in ("q", "quit", "exit"):
            raise KeyboardInterrupt
        if line.lower() in ("", "y", "yes", "ok"):
            return questions
        if problem := _apply(line, questions):
            sys.stderr.write(f"{problem}\n")


def _apply(line: str, questions: list[str]) -> str:
    command = _COMMAND.fullmatch(one_line(line))
    sign, number, text = command.groups("") if command else ("", "", "")
    if sign == "+" and text:
        questions.append(text)
    elif not number or bool(sign) == bool(text):
        return "That is none of these commands."
    elif not 1 <= int(number) <= len(questions):
        return f"There is no sub-question {number}."
    elif text:
        questions[int(number) - 1] = text
    elif len(questions) == 1:
        return "A report needs one sub-question at least."
    else:
        del questions[int(number) - 1]
    return ""
