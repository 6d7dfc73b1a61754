"""Runs plain Python in Monty, an interpreter that has no way to reach files or the network. Any system."""

import pydantic_monty

from search_agent.adapters.sandbox import limits
from search_agent.ports.errors import RunnerUnavailable
from search_agent.ports.runner import Execution, Output, Program

_GRACE_SECONDS = 5


class MontyRunner:
    offers = "Only plain Python and `math` can be used; there is no numpy, sympy, statistics or matplotlib."

    async def run(self, program: Program) -> Execution:
        if program.language != "python":
            return Execution(error=f"{program.language} cannot be run here; write python.")
        printed, error = pydantic_monty.CollectString(limits.TEXT_CHARS), None
        allowed = pydantic_monty.ResourceLimits(
            max_feed_duration_secs=program.seconds,
            max_total_sleep_secs=program.seconds,
            max_memory=limits.MEMORY_BYTES,
        )
        try:
            async with (
                pydantic_monty.AsyncMonty(request_timeout=program.seconds + _GRACE_SECONDS) as pool,
                pool.checkout(script_name="program.py", limits=allowed) as session,
            ):
                await session.feed_run(f"{program.code}\nNone", print_callback=printed)
        except (pydantic_monty.MontySyntaxError, pydantic_monty.MontyRuntimeError) as failure:
            error = failure.display()[-limits.ERROR_CHARS :]
        except pydantic_monty.MontyError as failure:
            error = f"It was stopped: {failure}"[: limits.ERROR_CHARS]
        except (OSError, RuntimeError) as failure:
            raise RunnerUnavailable(f"Monty could not be started: {failure}") from None
        return Execution(outputs=(Output(content=printed.output),) if printed.output else (), error=error)
