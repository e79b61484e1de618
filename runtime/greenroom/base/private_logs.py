"""Logging a failure without its message, which may quote what someone typed."""

import logging
import os
from traceback import format_tb


def without_message(error: BaseException) -> str:
    """A traceback with the kind of each error in the chain, and the lines of our code that raised it."""
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause and not any(cause is each for each in chain):
        chain.insert(0, cause)
        cause = cause.__cause__ or cause.__context__
    return "\n".join(
        f"Traceback (most recent call last):\n{''.join(format_tb(each.__traceback__))}{_kind(each)}" for each in chain
    )


def _kind(error: BaseException) -> str:
    number = error.errno if isinstance(error, OSError) else None
    return type(error).__name__ + (f": {os.strerror(number)}" if isinstance(number, int) else "")


def drop_messages(record: logging.LogRecord) -> bool:
    """A filter for a handler."""
    if record.name == "asyncio":  # After its first line it prints the task, with its arguments and its error.
        record.msg, record.args = record.getMessage().partition("\n")[0].partition("(")[0], ()
    if record.exc_info and record.exc_info[1]:
        record.exc_text, record.exc_info = without_message(record.exc_info[1]), None
    return True
