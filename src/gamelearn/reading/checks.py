"""What must hold between rows."""

import pandas as pd

from gamelearn.reading.audit import Audit
from gamelearn.reading.rows import KEY, PLAYER, Rows
from gamelearn.study import limits


def check_counts(rows: Rows) -> None:
    table, place = rows.table, rows.origins[0].file
    limits.check_limit(table.groupby(["experiment", "subject"]).ngroups, limits.SUBJECTS, "subjects", place)
    limits.check_limit(table.groupby(PLAYER).size().max(), limits.ROUNDS, "rounds of one subject", place)


def check_sessions(rows: Rows) -> None:
    """Lab software numbers subjects from 1 in every session, and those are different people."""
    table = rows.table
    first = table.groupby(["experiment", "subject"])["session"].transform("first")
    rows.refuse(
        table["session"].notna() & (table["session"] != first),
        "subject",
        lambda i: (
            f"subject {table.at[i, 'subject']!r} is in sessions {first[i]!r} and "
            f"{table.at[i, 'session']!r}. If these are two people, name both columns under `data.columns`, as in "
            "`subject: [session, subject]`. If one person came back, "
            "set `data.returning_subjects: true`."
        ),
    )


def drop_repeats(rows: Rows, audit: Audit) -> Rows:
    """Overlapping downloads repeat rows exactly. Two different rows for one round are an error."""
    table = rows.table
    shared = table[table.duplicated(KEY, keep=False)]
    repeats = shared.duplicated()
    audit.drop(repeats.sum(), "an exact repeat of another row")
    distinct = shared[~repeats]

    def problem(index: int) -> str:
        row = distinct.loc[index]
        earlier = (distinct[KEY] == row[KEY]).all(axis=1).idxmax()
        differ = table.columns[distinct.loc[[earlier, index]].nunique(dropna=False) > 1].drop(
            "_played", errors="ignore"
        )
        run = f" of run {row['run']!r}" if table["run"].nunique() > 1 else ""
        return (
            f"subject {row['subject']!r} has two different rows for round {row['round']}{run}. The other is "
            f"{rows.place(earlier)}; they differ in {', '.join(differ) or 'action'}. "
            "Correct one, or leave the subject out with `data.drop`. If rounds or subjects are numbered "
            "afresh, name the `run` column, or several columns for `subject`, under `data.columns`."
        )

    rows.refuse(distinct.duplicated(KEY), "round", problem)
    return rows.having(table.drop(shared.index[repeats]))


def check_observation(rows: Rows, has_shares: pd.Series, observe: str | None) -> None:
    """Beliefs learn from what the subject saw, and only the experimenter knows what that was."""
    has_opponent = rows.table["opponent_action"].notna()
    if observe is None:
        rows.refuse(
            has_shares & has_opponent,
            [],
            "there are both population shares and an opponent's action. Say which the subjects saw, "
            "with `observe: shares` or `observe: opponent` in the study file.",
        )
    elif not (has_shares if observe == "shares" else has_opponent).any():
        rows.refuse(
            (has_shares | has_opponent).loc[lambda known: known].head(1),
            [],
            f"the study has `observe: {observe}`, which no row gives. Change `observe`, or name the columns.",
        )
