"""From a file's columns and rows to the round table's, all still as text."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

import pandas as pd

from gamelearn.errors import StudyError, suggest
from gamelearn.reading.audit import Audit
from gamelearn.reading.cells import each, fold, fold_truth, is_blank, to_numbers
from gamelearn.reading.formats import otree, ztree
from gamelearn.reading.formats.sheet import Sheet, check_size
from gamelearn.reading.rows import SEAT, Origin, Rows
from gamelearn.reading.settings import FIELDS, IDS, Columns, DataSettings, Range

REQUIRED = ("subject", "round", "action")
FILE_NAME = "file"  # a column that every file has, unless it has its own


def header_key(name: str) -> str:
    """`Opponent action` is `opponent_action`."""
    return fold(name).replace(" ", "_")


@dataclass(frozen=True)
class Mapping:
    data: DataSettings
    by_action: list[str]  # share_<label> and the like
    treatments: list[str]

    def __post_init__(self) -> None:
        for name in set(self.treatments) & {
            "round",
            "action",
            "opponent_action",
            "payoff",
            "scored",
            *self.by_action,
        }:
            raise StudyError(f"treatments: {name!r} is an outcome, not a treatment. Remove it from the list.")
        for columns in self.members:
            for name, sources in columns.items():
                if name not in self.fields:
                    raise StudyError(
                        f"data.columns: {name!r} is not in the round table. {suggest(name, self.fields)}"
                    )
                if len(sources) > 1 and name not in (*IDS, *self.treatments):
                    raise StudyError(f"data.columns: {name!r} is one column. Only ids can be several.")

    @cached_property
    def fields(self) -> list[str]:
        return list(dict.fromkeys([*FIELDS, *self.by_action, *self.treatments]))

    @cached_property
    def members(self) -> list[Columns]:
        """The named columns of each subject in a row: one, or the two of a pair."""
        return [self.data.columns | own for own in self.data.pair or [{}]]

    @cached_property
    def _keys(self) -> set[str]:
        named = [*self.members, otree.COLUMNS, ztree.COLUMNS]
        sources = [source for columns in named for several in columns.values() for source in several]
        return set(map(header_key, [*self.fields, *sources, *self.data.keep, *self.data.drop]))

    def wants(self, column: str) -> bool:
        return header_key(column) in self._keys

    def apply(self, sheets: list[Sheet], audit: Audit) -> Rows:
        tables, places = [], []
        origins: list[Origin] = []
        for sheet in sheets:
            audit.add("rows", "read", len(sheet.cells) + sheet.dropped.total())
            for reason, count in sheet.dropped.items():
                audit.drop(count, reason)
            for key, (chosen, *others) in sheet.candidates.items():
                if others:
                    raise StudyError(
                        f"{sheet.name}: the data could be in {chosen} or {' or '.join(others)}. "
                        f"Set `data.{key}`."
                    )
            members = [self._resolve(sheet, member) for member in self.members]
            if sheet.cells.empty:
                raise StudyError(f"{sheet.name}: there is a header but no data. Export the data again.")
            cells = self._filter(sheet, audit)
            if sheet.software is ztree.COLUMNS:  # quizzes and questionnaires share the game's table
                chose = (
                    (cells[members[0]["action"][0]] != "").groupby(cells[ztree.TREATMENT]).transform("any")
                )
                audit.drop((~chose).sum(), "in a z-Tree treatment with no choices")
                cells = cells[chose]
            for table, columns in zip(self._tables(sheet, cells, members, audit), members, strict=True):
                places.append(pd.DataFrame({"origin": len(origins), "number": table.index}))
                origins.append(Origin(sheet.name, columns))
                tables.append(table)
        table = pd.concat(tables, ignore_index=True).fillna("")
        check_size(sheets[0].name, *table.shape)
        if table.empty:
            raise StudyError(f"{sheets[0].name}: no row is left. Check `data.keep` and `data.drop`.")
        return Rows(table, pd.concat(places, ignore_index=True), origins)

    def _resolve(self, sheet: Sheet, named: Columns) -> Columns:
        """Each field's columns: as the study names them, as the software does, or under the field's name."""
        columns = {field: [_find(sheet, name) for name in names] for field, names in named.items() if names}
        taken = {name for names in columns.values() for name in names}
        for field, names in sheet.software.items():
            present = [found for name in names if (found := _lookup(sheet, name, rivals=[]))]
            if field not in named and len(present) == len(names):
                columns[field] = present
        for field in self.fields:
            if field in named or field in columns:
                continue
            found = _lookup(sheet, field, rivals=self.fields)
            if found and (found not in taken or field in ("session", *self.treatments)):
                columns[field] = [found]
        for field in (*REQUIRED, *self.treatments):
            if field not in columns:
                raise _missing(sheet, field, f"Name it under `data.columns`, as `{field}: <your column>`.")
        return columns

    def _filter(self, sheet: Sheet, audit: Audit) -> pd.DataFrame:
        kept = pd.Series(True, index=range(len(sheet.cells))).to_numpy()
        for rule, conditions in (("keep", self.data.keep), ("drop", self.data.drop)):
            for name, condition in conditions.items():
                column = _find(sheet, name)
                met = _meets(sheet.cells[column], condition, sheet.numbers.get(column, {})).to_numpy()
                passes = met if rule == "keep" else ~met
                audit.add("rows", "dropped", (kept & ~passes).sum(), f"`{rule}` on {name}")
                kept = kept & passes
        return sheet.cells[kept]

    def _tables(
        self, sheet: Sheet, cells: pd.DataFrame, members: list[Columns], audit: Audit
    ) -> list[pd.DataFrame]:
        tables = []
        for columns in members:
            if "partner" in columns:  # a partner's number lies within the subject's own session
                columns["partner"] = columns["subject"][: -len(columns["partner"])] + columns["partner"]
            tables.append(pd.DataFrame({f: self._text(sheet, cells, f, c) for f, c in columns.items()}))
        if self.data.pair:
            audit.add("rows", "added", len(cells), "the second member of each pair")
            first, second = tables
            first["partner"], second["partner"] = second["subject"], first["subject"]
            first[SEAT], second[SEAT] = "row", "column"
        return tables

    def _text(self, sheet: Sheet, cells: pd.DataFrame, field: str, columns: list[str]) -> pd.Series:
        if field not in (*IDS, *self.treatments) or field in ("game", "role"):
            return cells[columns[0]]
        parts = [_without_point(cells[column]) for column in columns]
        blank = pd.concat([part == "" for part in parts], axis=1).any(axis=1)
        if field in ("partner", "group", "population"):
            blank |= is_blank(parts[-1], self.data.missing)
        joined = parts[0]
        for part in parts[1:]:
            joined = joined + "-" + part
        if (
            len(parts) > 1
            and joined[~blank].nunique() < (~pd.concat(parts, axis=1)[~blank].duplicated()).sum()
        ):
            raise StudyError(
                f"{sheet.name}: joining {' and '.join(columns)} with '-' gives two {field}s one id. "
                "Name the columns in another order."
            )
        return joined.mask(blank, "")


def _lookup(sheet: Sheet, name: str, rivals: list[str]) -> str | None:
    """The column of that name, or else the only one that differs from it in case and spacing alone."""
    if name in sheet.cells:
        return name
    key = header_key(name)
    found = [column for column in sheet.cells if header_key(column) == key and column not in rivals]
    if len(found) > 1 or (found and any(header_key(r) == key and r != name for r in rivals)):
        raise StudyError(
            f"{sheet.name}: {name!r} cannot be told from others by case alone: {', '.join(found)}. "
            "Name the column exactly under `data.columns`."
        )
    return found[0] if found else None


def _find(sheet: Sheet, name: str) -> str:
    if found := _lookup(sheet, name, rivals=[]):
        return found
    if name != FILE_NAME:
        raise _missing(sheet, name, "Correct the study file.")
    sheet.cells[name] = str(PurePosixPath(sheet.name).with_suffix(""))
    return name


def _missing(sheet: Sheet, name: str, remedy: str) -> StudyError:
    hint = suggest(name, sheet.header)
    if hint.startswith("Choose"):
        shown = ", ".join(column[:40] for column in sheet.header[:30])
        hint = f"The header has: {shown}{', …' if len(sheet.header) > 30 else '.'}"
    return StudyError(f"{sheet.name}: there is no column {name!r}. {hint} {remedy}")


def _meets(cells: pd.Series, condition: list[str] | Range, numbers: dict[str, str]) -> pd.Series:
    if isinstance(condition, Range):
        low, high = condition.min, condition.max
        return to_numbers(cells).between(-1e308 if low is None else low, 1e308 if high is None else high)
    # A value that the file has exactly is taken exactly, since it may be an id.
    exact = set(cells.unique()) & set(condition)
    loose = {fold_truth(v) for v in condition if v not in exact or fold_truth(v) in ("0", "1")}
    return each(cells, lambda t: t in exact or fold_truth(t) in loose or numbers.get(t) in condition, bool)


def _without_point(ids: pd.Series) -> pd.Series:
    """Whole numbers that were saved as 1.0, 2.0, … throughout the column."""
    distinct = pd.Series(ids.unique(), dtype="str")
    if (distinct.str.fullmatch(r"\d+[.,]00?") | is_blank(distinct)).all():
        return ids.str.replace(r"[.,]00?$", "", regex=True)
    return ids
