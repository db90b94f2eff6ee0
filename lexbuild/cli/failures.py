"""Say why a command failed, without a traceback."""

import errno
import os

import psycopg
from sqlalchemy.exc import DBAPIError

from lexbuild.background import FOR_A_PAGE
from lexbuild.errors import LexbuildError, Unavailable, WriteFailed

USER_ERRORS = (LexbuildError, DBAPIError, psycopg.Error, OSError, UnicodeEncodeError)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def explain(error: BaseException) -> str:
    cause = getattr(error, "orig", error)
    is_for_a_page = bool(os.environ.get(FOR_A_PAGE))
    if isinstance(cause, LexbuildError) and is_for_a_page:
        return f"lexbuild: {cause.page_message}"
    if isinstance(cause, psycopg.errors.DiskFull):
        return "lexbuild: The database's disk is full. Free some space and try again."
    if isinstance(cause, psycopg.Error):
        message = f"lexbuild: The database reported: {cause}"
        if is_passing(cause) and not is_for_a_page:
            message += "\nRun the command again: it resumes where it stopped."
        return message
    if isinstance(cause, OSError) and cause.errno in _NO_ROOM:
        # The files that we write ourselves are named by `files.writing`, which leaves these two.
        name = cause.filename or "The command's output, or a temporary file,"
        return f"lexbuild: {WriteFailed.of(name, cause)}"
    if isinstance(cause, OSError):
        return f"lexbuild: {cause}."
    if isinstance(cause, UnicodeEncodeError):
        return (
            f"lexbuild: {cause.object!a} cannot be written in {cause.encoding}. Use a UTF-8 locale."
        )
    return f"lexbuild: {cause}"


def is_passing(error: BaseException) -> bool:
    """Whether the same command may succeed later, with nobody's help."""
    cause = getattr(error, "orig", error)
    if isinstance(cause, psycopg.OperationalError):
        # No code at all if the connection was lost; 57P for a server that is shutting down.
        return cause.sqlstate is None or cause.sqlstate.startswith(("08", "57P"))
    return isinstance(cause, Unavailable)
