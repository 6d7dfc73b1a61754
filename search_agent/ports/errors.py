"""Errors that cross a port, told apart by what the caller can do next.

Each message is one line for the user: the cause and, where there is one, the setting to change.
"""


class SearchAgentError(Exception):
    """The base of every error that search-agent raises on purpose."""


class InvalidInput(SearchAgentError):
    """The question, an option or a setting is wrong; only the user can mend it."""


class NotFound(InvalidInput):
    """There is no such run, or nothing of that name in it."""


class WrongState(InvalidInput):
    """The run is still at work, or has no result yet."""


class ServiceError(SearchAgentError):
    """Something outside did not work. A `transient` failure is worth another try.

    `retry_after` is how many seconds the service should be left alone; 0 if only this request was at fault.
    """

    def __init__(self, message: str, *, transient: bool = False, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.transient = transient
        self.retry_after = retry_after


class SearchUnavailable(ServiceError):
    """The search did not work, which is not the same as finding nothing."""


class PageUnreadable(ServiceError):
    """One page cannot be evidence; the run goes on. The message gives the reason without the URL."""


class PageGone(PageUnreadable):
    """The link is dead: the site says that there is no such page, or there is no such site."""


class OutOfBounds(PageUnreadable):
    """The user's rules on sites and dates forbid the page, so that not even its snippet may be cited."""

    def __init__(self, message: str = "it is outside --site, --exclude-site, --since or the profile") -> None:
        super().__init__(message)


class FetcherNotReady(PageUnreadable):
    """The page needs something that the user can set up. A run also shows the message as a warning."""


class ModelUnavailable(ServiceError):
    """The language model or an encoder model cannot be used."""


class RunnerUnavailable(ServiceError):
    """The code runner does not work, which is not the same as a program that fails."""


class StoreUnavailable(ServiceError):
    """The run store cannot be read or written. The message names it."""


class QueueUnavailable(ServiceError):
    """What the machines of a cluster share cannot be reached, or no worker can finish a run."""


class PromptTooLong(SearchAgentError):
    """The server refused a prompt for its size, or cut it. Send a shorter one, never the same again."""


class UnusableReply(SearchAgentError):
    """A model replied, but not with what was asked for."""


class BudgetSpent(SearchAgentError):
    """The next call would pass one of the run's limits."""


MODEL_FAULTS = (BudgetSpent, ModelUnavailable, PromptTooLong, UnusableReply)
"""All that asking a model can end in."""
