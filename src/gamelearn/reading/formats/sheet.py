"""What every format is read into: the text of the columns that the study uses, and of no others."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import pandas as pd

from gamelearn.errors import StudyError
from gamelearn.reading.cells import to_text
from gamelearn.study import limits

Wanted = Callable[[str], bool]  # whether the study may use the column of this name
Row = tuple[int, Sequence[str]]  # its number in the file, and its cells
HEADER_WITHIN = 50  # rows
BATCH = 20_000


@dataclass
class Sheet:
    name: str
    header: list[str]  # every column's name
    cells: pd.DataFrame  # the wanted columns as stripped text, indexed by the row's number in the file
    format: str = "csv"
    dropped: Counter[str] = field(default_factory=Counter)  # rows, by reason
    labels: dict[str, dict[str, str]] = field(default_factory=dict)  # Stata's value labels, by column


def header_score(cells: Sequence[str], wanted: Wanted) -> tuple[int, int]:
    """A header names the study's columns, and has more different words than a title or a row of data."""
    words = {cell.strip() for cell in cells if re.match(r"\W*[^\W\d]", cell)}
    return sum(map(wanted, words)), len(words)


def from_rows(name: str, rows: Iterable[Row], wanted: Wanted) -> Sheet:
    """Find the header, below any title, and gather the rows under it."""
    rows = iter(rows)
    dropped: Counter[str] = Counter()
    top = list(islice((row for row in rows if any(map(str.strip, row[1]))), HEADER_WITHIN))
    if not top:
        raise StudyError(f"{name}: the file is empty. Export the data again.")
    start = max(range(len(top)), key=lambda i: header_score(top[i][1], wanted))
    header = [cell.strip() for cell in top[start][1]]
    used = used_columns(name, header, wanted)
    dropped["above the header"] = start

    def body() -> Iterator[list]:
        for number, cells in chain(top[start + 1 :], rows):
            if not "".join(cells).strip():
                dropped["empty"] += 1
            elif cells == top[start][1]:
                dropped["the header again"] += 1
            elif len(cells) < len(header):
                yield [number, *(cells[i] if i < len(cells) else "" for i in used)]
            elif len(cells) > len(header) and "".join(cells[len(header) :]).strip():
                raise StudyError(
                    f"{name}, row {number}: {len(cells)} cells under a header of {len(header)}. "
                    "Put quotes around any text or number that holds the separator."
                )
            else:
                yield [number, *[cells[i] for i in used]]

    return Sheet(name, header, gather(name, body(), [header[i] for i in used]), dropped=dropped)


def gather(name: str, rows: Iterator[list], columns: list[str]) -> pd.DataFrame:
    """Rows of [number, *cells] as a table. Batches keep few Python strings alive at once."""
    batches, count = [pd.DataFrame(columns=columns, index=pd.Index([], dtype=int), dtype="str")], 0
    while batch := list(islice(rows, BATCH)):
        count += len(batch)
        check_size(name, count, len(columns))
        numbers, *cells = zip(*batch, strict=True)
        table = {c: pd.Series(text, dtype="str").str.strip() for c, text in zip(columns, cells, strict=True)}
        batches.append(pd.DataFrame(table, index=range(len(batch))).set_axis(list(numbers)))
    return pd.concat(batches)


def from_frame(name: str, frame: pd.DataFrame, wanted: Wanted) -> Sheet:
    header = [str(column).strip() for column in frame.columns]
    used = used_columns(name, header, wanted)
    check_size(name, len(frame), len(used))
    frame = frame.set_axis(range(1, len(frame) + 1))
    cells = pd.DataFrame({header[i]: to_text(frame.iloc[:, i]) for i in used}, index=frame.index)
    empty = frame.isna().all(axis=1)
    return Sheet(name, header, cells[~empty], dropped=Counter(empty=int(empty.sum())))


def used_columns(name: str, header: list[str], wanted: Wanted) -> list[int]:
    limits.check_limit(len(header), limits.COLUMNS, "columns", name)
    used = [i for i, column in enumerate(header) if column and wanted(column)]
    for column, count in Counter(header[i] for i in used).items():
        if count > 1:
            raise StudyError(f"{name}: {count} columns are called {column!r}. Rename all but one.")
    return used


def check_size(name: str, rows: int, columns: int) -> None:
    limits.check_limit(rows, limits.ROWS, "rows", name)
    limits.check_limit(rows * columns, limits.TABLE_CELLS, "cells in use", name)
