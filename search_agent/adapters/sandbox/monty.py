"""Runs plain Python in Monty, an interpreter that has no way to reach files or the network. Any system."""

import asyncio
import io
from contextlib import suppress

import pydantic_monty

from search_agent.adapters.sandbox import limits
from search_agent.ports.errors import RunnerUnavailable
from search_agent.ports.runner import Execution, Output, Program

_GRACE_SECONDS = 5


class _Printout:
    """Ends `flood` when too much is printed. An error raised here would reach the program only at its end."""

    def __init__(self) -> None:
        self.text = io.StringIO()
        self.flood = asyncio.timeout(None)
        self.is_flooded = False
        self._loop = asyncio.get_running_loop()

    def __call__(self, stream: str, text: str) -> None:
        if self.text.tell() + len(text) <= limits.TEXT_CHARS:
            self.text.write(text if stream == "stdout" else "")
        elif not self.is_flooded:
            self.is_flooded = True
            self._loop.call_soon_threadsafe(self._stop)

    def _stop(self) -> None:
        # The program may have ended by itself.
        with suppress(RuntimeError):
            self.flood.reschedule(self._loop.time())


class MontyRunner:
    offers = "Only plain Python and `math` can be used; there is no numpy, sympy, statistics or matplotlib."

    async def run(self, program: Program) -> Execution:
        if program.language != "python":
            return Execution(error=f"{program.language} cannot be run here; write python.")
        printout, error = _Printout(), None
        allowed = pydantic_monty.ResourceLimits(
            max_feed_duration_secs=program.seconds,
            max_total_sleep_secs=program.seconds,
            max_memory=limits.MEMORY_BYTES,
        )
        try:
            async with (
                printout.flood,
                pydantic_monty.AsyncMonty(request_timeout=program.seconds + _GRACE_SECONDS) as pool,
                pool.checkout(script_name="program.py", limits=allowed) as session,
            ):
                await session.feed_run(f"{program.code}\nNone", print_callback=printout)
        except TimeoutError:
            error = limits.too_long(program.seconds)
        except (pydantic_monty.MontySyntaxError, pydantic_monty.MontyRuntimeError) as failure:
            error = failure.display()[-limits.ERROR_CHARS :]
        except pydantic_monty.MontyError as failure:
            error = f"It was stopped: {failure}"[: limits.ERROR_CHARS]
        except (OSError, RuntimeError) as failure:
            raise RunnerUnavailable(f"Monty could not be started: {failure}") from None
        outputs = (Output(content=text),) if (text := printout.text.getvalue()) else ()
        return Execution(outputs=outputs, error=limits.TOO_MUCH_OUTPUT if printout.is_flooded else error)
