"""Compiling every pattern of every language would take a tenth of a short run."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def deferred(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """It is compiled on first use. Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Deferred(pattern, flags))
