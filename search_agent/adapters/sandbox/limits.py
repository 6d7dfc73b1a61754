"""What a program may use, in any runner."""

MEMORY_BYTES = 1_000_000_000
DISK_BYTES = 64_000_000
PROCESSES = 64
TEXT_CHARS = 100_000
OUTPUT_BYTES = 8_000_000
"""With its images."""
ERROR_CHARS = 2000


def too_long(seconds: float) -> str:
    return f"It was stopped after {seconds:g} s."


TOO_MUCH_OUTPUT = f"It was stopped for printing more than {TEXT_CHARS:,} characters."
TOO_MUCH_MEMORY = f"It was stopped for using more than {MEMORY_BYTES // 10**6:,} MB of memory."
TOO_MANY_PROCESSES = f"It was stopped for starting more than {PROCESSES} processes."
