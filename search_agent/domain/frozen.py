"""The base of every domain model."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # Deferred building keeps imports fast: a validator is compiled when its model is first used.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Stored(Frozen):
    """Later releases may add fields, and what they write must still be readable."""

    model_config = ConfigDict(extra="ignore")
