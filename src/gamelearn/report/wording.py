"""Small pieces of English."""

from collections.abc import Iterable


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * int(count != 1)}"
