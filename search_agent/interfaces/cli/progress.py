"""How far one run or a job of many is, on stderr: a live line in a terminal, plain lines elsewhere."""

import sys
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from search_agent.domain.answers.layout import Words
from search_agent.domain.answers.result import was_cut_short
from search_agent.domain.runs.events import Acted, Event, Finished, Progressed, Started, Stated, Warned
from search_agent.domain.text.inert import one_line
from search_agent.interfaces.render.backing import remark_on
from search_agent.interfaces.render.events import action_of, details_of, status_of, task_of

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_STATUS = ""
_SECONDS_BETWEEN_LOG_LINES = 15
_MAX_NOTES = 20


class ProgressDisplay:
    def __init__(self, *, verbose: bool, streams: bool = False) -> None:
        """One that `streams` shows each statement as it passes the gate."""
        self._streams = streams
        self._verbose = verbose
        self._lock = threading.Lock()
        self._live = _live_display() if sys.stderr.isatty() else None
        self._rows: dict[str, TaskID] = {}
        self._announced: set[str] = set()
        self._is_open = False
        self._to_resume: str | None = None
        self._is_cut_short = False

    def __enter__(self) -> Self:
        self._is_open = True
        if self._live:
            self._live.start()
            self._rows[_STATUS] = self._live.add_task("Starting", total=None, visible=True)
        return self

    def __exit__(self, kind: type[BaseException] | None, *error: object) -> None:
        with self._lock:
            self._is_open = False
            if self._live:
                self._live.stop()
        if self._to_resume and (self._is_cut_short or kind is KeyboardInterrupt):
            sys.stderr.write(f"The run can be resumed: search-agent runs resume {self._to_resume}\n")

    def show(self, event: Event) -> None:
        with self._lock:
            if not self._is_open:
                return
            if isinstance(event, Started):
                self._to_resume = event.run_id if event.saved else None
            elif isinstance(event, Finished):
                self._is_cut_short = event.result.saved and was_cut_short(event.result)
            elif isinstance(event, Warned):
                self._print(f"Warning: {event.message}", "yellow")
            elif isinstance(event, Stated) and self._streams and event.statement.block != "cell":
                is_heading = event.statement.block == "heading"
                text = Words(event.statement.text, remark=remark_on(event.statement, "en")).marked
                self._print(text if is_heading else f"  {text}", "bold dim" if is_heading else "dim")
            elif isinstance(event, Acted) and not self._verbose:
                # As a status, the next model call would replace it at once.
                self._print(action_of(event), "dim")
            elif isinstance(event, Progressed):
                self._show_task(event)
            elif status := status_of(event):
                self._show_status(status)
            for line in details_of(event) if self._verbose else ():
                self._print(line, "dim")

    def _show_status(self, status: str) -> None:
        if self._live:
            self._live.update(self._rows[_STATUS], description=one_line(status))
        elif not self._verbose and status not in self._announced:
            self._announced.add(status)
            self._print(status)

    def _show_task(self, event: Progressed) -> None:
        if not self._live:
            if event.task not in self._announced or (
                event.seconds_left is not None and event.done < event.total
            ):
                self._announced.add(event.task)
                self._print(task_of(event))
            return
        if event.task not in self._rows:
            self._rows[event.task] = self._live.add_task(one_line(task_of(event)))
        visible = event.done < event.total
        self._live.update(
            self._rows[event.task],
            description=one_line(task_of(event)),
            completed=event.done,
            total=event.total,
            visible=visible,
        )

    def _print(self, text: str, style: str = "") -> None:
        indent = " " * (len(text) - len(text.lstrip(" ")))
        if self._live:
            self._live.console.print(
                indent + one_line(text), style=style, markup=False, highlight=False, emoji=False
            )
        else:
            sys.stderr.write(f"{indent}{one_line(text)}\n")


def _live_display() -> "Progress":
    from rich.console import Console, RenderableType
    from rich.progress import (
        BarColumn,
        Progress,
        ProgressColumn,
        SpinnerColumn,
        Task,
        TaskProgressColumn,
        TextColumn,
        TimeElapsedColumn,
    )
    from rich.table import Column

    class BarIfCounted(ProgressColumn):
        def render(self, task: Task) -> RenderableType:
            return BarColumn(20).render(task) if task.total else ""

    description = TextColumn(
        "{task.description}", markup=False, table_column=Column(no_wrap=True, max_width=70)
    )
    columns = SpinnerColumn(), description, BarIfCounted(), TaskProgressColumn(), TimeElapsedColumn()
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)


class Tally:
    """One line that is rewritten in a terminal; elsewhere, a new one now and then."""

    def __init__(self, unit: str, *, resumable: bool, clock: Callable[[], float] = time.monotonic) -> None:
        self._unit = unit
        self._resumable = resumable
        self._clock = clock
        self._lock = threading.Lock()
        self._is_live = sys.stderr.isatty()
        self._start: tuple[int, float] | None = None
        self._logged_at = 0.0
        self._width = 0
        self._notes: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *error: object) -> None:
        with self._lock:
            self._clear()
        if kind is KeyboardInterrupt and self._resumable:
            sys.stderr.write("Stopped. The same command goes on from here.\n")

    def count(self, done: int, total: int) -> None:
        """The first call tells how many were done before this start."""
        now = self._clock()
        line = f"{done:,} of {total:,} {self._unit}"
        is_first = self._start is None
        before, began = self._start = self._start or (done, now)
        if is_first and done:
            self.note(f"Resuming: {line} are done.")
        if before < done < total:
            line += f", {timedelta(seconds=round((now - began) / (done - before) * (total - done)))} left"
        with self._lock:
            if self._is_live:
                self._clear()
                self._width = sys.stderr.write(line)
            elif is_first:
                self._logged_at = now
            elif done == total or now - self._logged_at >= _SECONDS_BETWEEN_LOG_LINES:
                self._logged_at = now
                sys.stderr.write(f"{line}\n")
            sys.stderr.flush()

    def hear(self, event: Event) -> None:
        if isinstance(event, Warned):
            self.note(f"Warning: {event.message}")
        elif isinstance(event, Progressed):
            self.note(task_of(event), key=event.task)

    def note(self, text: str, key: str | None = None) -> None:
        """Said once, and only the first few: every result has its own warnings."""
        with self._lock:
            if (key or text) not in self._notes and len(self._notes) < _MAX_NOTES:
                self._notes.add(key or text)
                self._clear()
                sys.stderr.write(f"{one_line(text)}\n")

    def _clear(self) -> None:
        if self._width:
            sys.stderr.write(f"\r{' ' * self._width}\r")
            self._width = 0
