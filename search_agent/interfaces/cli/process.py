"""Savings for a process that is ours alone. A library must not make them in someone else's."""

import atexit
import gc
import sys
from importlib import import_module

# dependency-injector and httpx import each of these if they can, for features that we do not use.
_NOT_NEEDED_YET = ("fastapi", "starlette", "werkzeug", "yaml", "httpx._main")
_SWITCH_SECONDS = 0.0005
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def economise(*, loads_container: bool) -> None:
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
