"""What a sandbox can see of this machine: its programs and libraries, and no more."""

import shutil
import sys
import sysconfig
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from search_agent.adapters.sandbox import limits

# Not all of /usr: a container's application, with its .env, often lives in /usr/src.
_SYSTEM = (
    *("/bin", "/lib", "/lib32", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/usr/local/lib", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"),
)
LIBRARIES = ("numpy", "pandas", "sympy", "matplotlib")


def interpreter() -> Path:
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def node() -> Path | None:
    return Path(found).resolve() if (found := shutil.which("node")) else None


def library_folders() -> list[str]:
    origins = (spec.origin for name in LIBRARIES if (spec := find_spec(name)) and spec.origin)
    return list(dict.fromkeys(str(Path(origin).resolve().parents[1]) for origin in origins))


def own_paths() -> list[Path]:
    """Those that a Python or a Node which is not the system's needs."""
    standard_library = Path(sysconfig.get_path("stdlib")).resolve()
    shared_objects = sorted(standard_library.parent.glob("*.so*"))
    return [
        interpreter(),
        standard_library,
        *shared_objects,
        *map(Path, library_folders()),
        *filter(None, [node()]),
    ]


def mount_arguments() -> Iterator[str]:
    system = [path for path in map(Path, _SYSTEM) if path.exists()]
    yield from ("--size", str(limits.DISK_BYTES), "--tmpfs", "/tmp")
    for path in system:
        yield from ("--ro-bind", str(path), str(path))
    for path in own_paths():
        if path.exists() and not any(map(path.is_relative_to, system)):
            yield from ("--ro-bind", str(path), str(path))
    yield from (
        "--dev",
        "/dev",
        "--remount-ro",
        "/dev",
        "--remount-ro",
        "/",
        "--dir",
        "/tmp/work",
        "--chdir",
        "/tmp/work",
    )
