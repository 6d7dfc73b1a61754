"""Finds a Chromium, Chrome or Edge that is already on this machine."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from search_agent.ports.errors import FetcherNotReady, InvalidInput

HOW_TO_GET_ONE = (
    "install Chrome, Edge or Chromium (or run `playwright install chromium`), or set FETCH_BROWSER_PATH; "
    "FETCH_PROVIDER=http does without"
)

_COMMANDS = (
    *("chromium", "google-chrome", "google-chrome-stable", "chrome", "chromium-browser"),
    *("microsoft-edge", "microsoft-edge-stable", "msedge"),
)
_LINUX_PROGRAMS = ("/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium")
_MAC_APPLICATIONS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_PLAYWRIGHT_PROGRAMS = (
    *("chrome", "chrome.exe", "*.app/Contents/MacOS/*"),
    *("chrome-headless-shell", "chrome-headless-shell.exe", "headless_shell", "headless_shell.exe"),
)


def find_browsers(configured: Path | None, platform: str = sys.platform) -> list[Path]:
    """The programs to try, best first. Raises an error that says what is missing. Starts nothing."""
    found = [named_browser(configured)] if configured else _installed(platform)
    if find_spec("playwright") is None:
        raise FetcherNotReady("Pages that need JavaScript cannot be read in full: `pip install playwright`")
    if not found:
        raise FetcherNotReady(f"No browser was found for pages that need JavaScript: {HOW_TO_GET_ONE}")
    return found


def named_browser(configured: Path) -> Path:
    """FETCH_BROWSER_PATH may be a program, a command on PATH or a macOS application."""
    path = configured.expanduser()
    program = shutil.which(str(_inside(path) if path.suffix == ".app" else path))
    if not program:
        raise InvalidInput(f"FETCH_BROWSER_PATH: {str(configured)!r} is not a program that can be run")
    return Path(program).absolute()


def _installed(platform: str) -> list[Path]:
    # On Windows a bare name is looked up in the working folder too, which may hold anything.
    on_path = [] if platform == "win32" else [Path(found) for found in map(shutil.which, _COMMANDS) if found]
    places = [*on_path, *_usual_places(platform), *_playwrights_own(platform)]
    return list(dict.fromkeys(path for path in places if os.access(path, os.X_OK) and path.is_file()))


def _usual_places(platform: str) -> list[Path]:
    if platform == "darwin":
        folders = [Path("/Applications"), Path.home() / "Applications"]
        return [_inside(folder / f"{name}.app") for name in _MAC_APPLICATIONS for folder in folders]
    if platform == "win32":
        folders = [Path(os.environ[name]) for name in _WINDOWS_FOLDERS if os.environ.get(name)]
        return [folder / program for program in _WINDOWS_PROGRAMS for folder in folders]
    return [Path(program) for program in _LINUX_PROGRAMS]


def _inside(application: Path) -> Path:
    return application / "Contents" / "MacOS" / application.stem


def _playwrights_own(platform: str) -> Iterator[Path]:
    """Of any version, the newest first. Asking Playwright would start its driver and name only one."""
    caches = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA", "~/AppData/Local")}
    cache = Path(caches.get(platform) or os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    folder = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or cache / "ms-playwright")
    for build in sorted(folder.glob("chromium*-*"), key=_revision, reverse=True):
        for program in _PLAYWRIGHT_PROGRAMS:
            yield from build.glob(f"*/{program}")


def _revision(build: Path) -> int:
    return int(re.sub(r"[^0-9]", "", build.name) or 0)
