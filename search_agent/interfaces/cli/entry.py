"""Turns arguments into a command, and whatever ends it into an exit code."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import typer

from search_agent.adapters.system.console import use_utf8
from search_agent.domain.text.inert import one_line
from search_agent.interfaces.cli.commands import app
from search_agent.ports.errors import InvalidInput, ServiceError

_ONLY_TELL = ("-h", "--help", "--version")
_WRONG_CALL = 2
_SERVICE_FAILED = 4
_INTERRUPTED = 130
_BROKEN_PIPE = 141
# dependency-injector and httpx import each of these if they can, for features that we do not use.
_NOT_NEEDED_YET = ("fastapi", "starlette", "werkzeug", "yaml", "httpx._main")
_SWITCH_SECONDS = 0.0005
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> NoReturn:
    _as_a_process(sys.argv[1:])


def deep_research() -> NoReturn:
    _as_a_process(sys.argv[1:] if sys.argv[1:] == ["--version"] else ["research", *sys.argv[1:]])


def _as_a_process(arguments: Sequence[str]) -> NoReturn:
    use_utf8()
    _economise(loads_container=set(_ONLY_TELL).isdisjoint(arguments))
    sys.exit(run(arguments))


def run(arguments: Sequence[str]) -> int:
    command = typer.main.get_command(app)
    try:
        code = command.main(_with_command(arguments), "search-agent", standalone_mode=False)
        sys.stdout.flush()
    except InvalidInput as error:
        return _refuse(str(error))
    except ServiceError as error:
        return _refuse(str(error), _SERVICE_FAILED)
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except BrokenPipeError:
        # Python would complain of the closed pipe once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except typer.TyperException as error:
        path = getattr(getattr(error, "ctx", None), "command_path", "search-agent")
        message = error.format_message()
        return _refuse(f"{message}{'' if message.endswith(('.', '?', ')')) else '.'} See {path} --help.")
    return code or 0


def _with_command(arguments: Sequence[str]) -> list[str]:
    """With options alone, the command is `eval` for `--eval`, or else `ask`: for `-q` or a conversation.

    Several words in one argument are a question, not a command.
    """
    first = arguments[0] if arguments else "-"
    is_implied = " " in first or (first.startswith("-") and first not in _ONLY_TELL)
    if not is_implied:
        return list(arguments)
    is_evaluation = any(argument.partition("=")[0] == "--eval" for argument in arguments)
    return ["eval" if is_evaluation else "ask", *arguments]


def _refuse(message: str, code: int = _WRONG_CALL) -> int:
    sys.stderr.write(f"search-agent: {one_line(message)}\n")
    return code


def _economise(*, loads_container: bool) -> None:
    """Savings for a process that is ours alone. A library must not make them in someone else's."""
    # Imports and pages make many objects and few cycles; by default much of a run goes to looking for them.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # The event loop waits this long for each of its steps while a thread imports or parses.
    sys.setswitchinterval(_SWITCH_SECONDS)
    atexit.register(gc.freeze)
    if loads_container:
        hidden = [name for name in _NOT_NEEDED_YET if name not in sys.modules]
        sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
        try:
            import_module("dependency_injector.containers")
            import_module("httpx")
        finally:
            for name in hidden:
                del sys.modules[name]
