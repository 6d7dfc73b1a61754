"""Runs inside the sandbox, where nothing else of search-agent can be imported.

It reads its orders as JSON from stdin. An image goes to stdout as a line of base64 after a NUL.
"""

import base64
import io
import json
import linecache
import os
import resource
import sys
import traceback
from pathlib import Path

_NAME = "program.py"
_BACKEND = """
from matplotlib.backends.backend_agg import FigureCanvas
from __main__ import _show as show
"""
_OPEN_FILES = 64
_FILE_BYTES = 16_000_000


def main() -> None:
    orders = json.load(sys.stdin)
    limits = {
        # Not the address space, of which Node reserves gigabytes that it never uses.
        resource.RLIMIT_DATA: orders["memory"],
        resource.RLIMIT_NPROC: 2 * orders["processes"],
        resource.RLIMIT_FSIZE: _FILE_BYTES,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (limit if ceiling < 0 else min(limit, ceiling),) * 2)
    if orders["command"]:
        (script := Path("/tmp/.program")).write_text(orders["code"], "utf-8")
        os.execv(orders["command"], [orders["command"], str(script)])
    sys.path += orders["libraries"]
    _run_python(orders["code"])


def _run_python(code: str) -> None:
    Path("/tmp/sandbox_backend.py").write_text(_BACKEND, "utf-8")
    sys.path.append("/tmp")
    os.environ["MPLBACKEND"] = "module://sandbox_backend"
    linecache.cache[_NAME] = len(code), None, code.splitlines(True), _NAME
    try:
        exec(compile(code, _NAME, "exec"), {"__name__": "__main__"})
    except Exception as error:  # noqa: BLE001 - it is the program's result
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == _NAME]
        sys.exit("".join([*traceback.format_list(frames[-3:]), *traceback.format_exception_only(error)]))
    saved = sorted(Path().glob("*.png"))
    for path in saved:
        _send(path.read_bytes())
    if not saved:
        _show()


def _show(*arguments: object, **options: object) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        for number in pyplot.get_fignums():
            pyplot.figure(number).savefig(image := io.BytesIO(), format="png", bbox_inches="tight")
            _send(image.getvalue())
        pyplot.close("all")


def _send(image: bytes) -> None:
    sys.stdout.write(f"\0{base64.b64encode(image).decode()}\n")


if __name__ == "__main__":
    main()
