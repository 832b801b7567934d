"""What is worked out from an array that never changes is worked out once."""

import weakref
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

Work = TypeVar("Work", bound=Callable[..., Any])


def remembered(work: Work) -> Work:
    """Keep a result for as long as its first argument lives. The result must not refer to that.

    `functools.cache` cannot hash an array, and before Python 3.12 `cached_property` makes the
    threads of all instances wait for each other.
    """
    results: dict[Hashable, Any] = {}

    @wraps(work)
    def recall(subject: object, *others: Hashable) -> Any:
        if (key := (id(subject), others)) not in results:
            results[key] = work(subject, *others)
            weakref.finalize(subject, results.pop, key, None)
        return results[key]

    return cast(Work, recall)
