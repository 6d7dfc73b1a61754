"""The run store's tables, and the steps from each older format to the current one."""

from collections.abc import Callable

from sqlalchemy import (
    Boolean,
    Column,
    Connection,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    inspect,
    select,
)

FORMAT_VERSION = 2
# Format 2 only adds optional fields to pages and events, which a reader of format 1 would refuse.
MIGRATIONS: dict[int, Callable[[Connection], None]] = {1: lambda connection: None}
"""Under each version, what turns a store of that format into one of the next."""

_metadata = MetaData()


def _run_id() -> Column[str]:
    return Column("run_id", ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True)


store_format = Table("store_format", _metadata, Column("version", Integer, nullable=False))

# Every binary column holds compressed JSON, but that of `texts`, which holds compressed text.
runs = Table(
    "runs",
    _metadata,
    Column("id", String(64), primary_key=True),
    Column("task", String(16), nullable=False),
    Column("subject", Text, nullable=False),
    Column("started", String(40), nullable=False),
    Column("started_at", Double, nullable=False, index=True),
    Column("touched_at", Double, nullable=False, index=True),
    Column("is_open", Boolean, nullable=False),
    Column("status", String(16)),
    Column("reason", String(32)),
    Column("resumable", Boolean, nullable=False),
    Column("usage", Text, nullable=False),
)
# Apart from `runs`, whose row changes with every call.
parts = Table(
    "parts",
    _metadata,
    _run_id(),
    Column("name", String(16), primary_key=True),
    Column("body", LargeBinary, nullable=False),
)
calls = Table(
    "calls",
    _metadata,
    _run_id(),
    Column("key", String(64), primary_key=True),
    Column("body", LargeBinary, nullable=False),
)
events = Table(
    "events",
    _metadata,
    _run_id(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("body", LargeBinary, nullable=False),
)
texts = Table(
    "texts",
    _metadata,
    Column("sha256", String(64), primary_key=True),
    Column("body", LargeBinary, nullable=False),
)
run_texts = Table(
    "run_texts",
    _metadata,
    _run_id(),
    Column("sha256", ForeignKey("texts.sha256"), primary_key=True, index=True),
)


class WrongFormat(Exception):
    """The database is not one that this release may write to. The message ends a sentence about it."""


def format_of(connection: Connection) -> int:
    """0 for an empty database. It only reads."""
    names = inspect(connection).get_table_names()
    if not names:
        return 0
    version = connection.scalar(select(store_format.c.version)) if store_format.name in names else None
    if not isinstance(version, int) or version < 1:
        raise WrongFormat("holds something other than runs; move it away")
    if version > FORMAT_VERSION:
        raise WrongFormat(
            f"has format {version}, and this release reads up to {FORMAT_VERSION}; upgrade search-agent"
        )
    return version


def migrate(connection: Connection) -> None:
    """In the caller's transaction, so that a step which fails leaves the store as it was."""
    if not (version := format_of(connection)):
        _metadata.create_all(connection)
        connection.execute(store_format.insert().values(version=FORMAT_VERSION))
        return
    for older in range(version, FORMAT_VERSION):
        MIGRATIONS[older](connection)
        connection.execute(store_format.update().values(version=older + 1))
