"""Takes the marks of program text out of results."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from causelog import prose
from causelog.inference.errors import QueryError


def plain(message: object) -> str:
    """A message or an explanation as one string."""
    return prose.plain(str(message))


def unmarked[Result](result: Result) -> Result:
    """The same result with plain strings, however deep they lie."""
    own: Any = result
    if type(own) is str:
        own = prose.plain(own)
    elif type(own) is dict:
        own = {key: unmarked(value) for key, value in own.items()}
    elif type(own) is list:
        own = list(map(unmarked, own))
    elif isinstance(own, tuple):
        own = tuple.__new__(type(own), map(unmarked, own))
    return cast("Result", own)


def with_plain_errors[**Arguments, Result](
    method: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    @wraps(method)
    def wrapped(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            return method(*arguments, **options)
        except QueryError as error:
            raise QueryError(unmarked(error.diagnostic)) from None

    return wrapped
