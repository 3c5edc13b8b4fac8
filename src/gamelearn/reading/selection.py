"""Which of a file's rows belong to the study."""

import numpy as np
import pandas as pd

from gamelearn.reading.audit import Audit
from gamelearn.reading.cells import each, fold_truth, plain_ids, to_numbers
from gamelearn.reading.formats import ztree
from gamelearn.reading.formats.sheet import Sheet
from gamelearn.reading.headers import require
from gamelearn.reading.settings import Columns, DataSettings, Range


def select_rows(sheet: Sheet, members: list[Columns], data: DataSettings, audit: Audit) -> pd.DataFrame:
    ids = {column for columns in members for column in columns["subject"]}
    kept = np.ones(len(sheet.cells), bool)
    for rule, conditions in (("keep", data.keep), ("drop", data.drop)):
        for name, condition in conditions.items():
            column = require(sheet, name)
            met = _meets(sheet, column, condition, exactly=column in ids).to_numpy()
            passes = met if rule == "keep" else ~met
            audit.add("rows", "dropped", (kept & ~passes).sum(), f"`{rule}` on {name}")
            kept &= passes
    cells = sheet.cells[kept]
    if sheet.software is not ztree.COLUMNS:
        return cells
    # Quizzes and questionnaires share the game's table.
    played = (cells[members[0]["action"][0]] != "").groupby(cells[ztree.TREATMENT]).transform("any")
    audit.drop((~played).sum(), "in a z-Tree treatment with no choices")
    return cells[played]


def _meets(sheet: Sheet, column: str, condition: list[str] | Range, exactly: bool) -> pd.Series:
    cells, behind = sheet.cells[column], sheet.numbers.get(column, {})
    numbers = each(cells, behind.get) if behind else cells
    if isinstance(condition, Range):
        low, high = condition.min, condition.max
        return to_numbers(numbers).between(-np.inf if low is None else low, np.inf if high is None else high)
    if exactly:
        return plain_ids(cells).isin(condition) | numbers.isin(condition)
    values = set(map(fold_truth, condition))
    return each(cells, lambda text: fold_truth(text) in values, bool) | numbers.isin(condition)
