"""The errors that users see, and the phrases that their messages share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from gpformulas.spelling import option as option


class InputError(ValueError):
    """The input cannot be used. The message says where, what was found and what is expected."""


class PluginError(RuntimeError):
    """A plugin is at fault, not the user's input. The message names the plugin."""

    @classmethod
    @contextmanager
    def blaming(cls, what: str, function: Callable[..., object]) -> Iterator[None]:
        """Lay what goes wrong in a third party's function at its door. Our faults stay as is."""
        module = getattr(function, "__module__", "")
        try:
            yield
        except (InputError, PluginError, MemoryError):
            raise
        except Exception as error:
            if module.startswith(("gpformulas.", "gpformulas_excel.")):
                raise
            raise cls(f"{what}, of {module}, failed: {type(error).__name__}: {error}.") from error


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join items as in a sentence: "a, b and c", or "a, b and 12 more" past `most`."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    """ "1 animal", "1,200 animals"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def suggestion(mistyped: str, names: Iterable[str]) -> str:
    """ " Did you mean daetwyler?", to end a message with, or "" if no name is close."""
    from difflib import get_close_matches

    by_lower_case = {name.lower(): name for name in names}
    close = get_close_matches(mistyped.lower(), by_lower_case, n=1)
    return f" Did you mean {by_lower_case[close[0]]}?" if close else ""


def spelt(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is meant. Case and punctuation count only to tell two apart."""

    names = list(names)
    if name in names:
        return name
    for reduced in (str.casefold, lambda text: text.casefold().rstrip("_"), _bare):
        alike = [each for each in names if reduced(each) == reduced(name)]
        if len(alike) == 1:
            return alike[0]
    return None


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
