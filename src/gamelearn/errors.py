"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class StudyError(ValueError):
    """Input that cannot be used. The message names the place, the cause and the remedy."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    known = list(known)
    if nearest := get_close_matches(word, known, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {', '.join(known)}."
