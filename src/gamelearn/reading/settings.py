"""The `data` section of a study file."""

import codecs
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from gamelearn.study import limits
from gamelearn.study.section import OneOrMore, Section

# What `columns` can name. Each of IDS may be made of several columns.
IDS = ("experiment", "subject", "session", "cluster", "run", "partner", "group", "population")
FIELDS = (*IDS, "game", "role", "round", "action", "opponent_action", "payoff", "timeout", "simulated")
FAMILIES = ("share", "belief", "payoff")  # one column for each action: share_<label>

Format = Literal["csv", "excel", "stata", "parquet", "otree", "ztree"]
Columns = dict[str, Annotated[OneOrMore[str], Field(min_length=1)]]
Codes = dict[str, str]
ActionCodes = Codes | dict[str, Codes] | dict[str, dict[str, Codes]]  # by game, by role, or by both


class Download(Section):
    url: str = Field(pattern=r"^https?://")
    sha256: str = Field(pattern=r"^[0-9a-fA-F]{64}$")


class Range(Section):
    min: float | None = None
    max: float | None = None


Conditions = dict[
    str, Annotated[list[str] | Range, BeforeValidator(lambda v: v if isinstance(v, dict | list) else [v])]
]


class CodeSettings(Section):
    """What the file writes: what the study calls it."""

    action: ActionCodes = Field({})
    opponent_action: ActionCodes | None = Field(None, description="By default the same as `action`")
    game: Codes = Field({})
    role: Codes = Field({})


class DataSettings(Section):
    files: OneOrMore[str | Download] = Field([], description="Paths, globs or downloads")
    simulate: str | None = None
    published: str | None = None

    format: Format | None = Field(None, description="By default, told from each file")
    encoding: str | None = Field(None, description="For text that is not UTF-8, UTF-16 or Windows-1252")
    decimal: Literal[".", ","] | None = Field(None, description="Settles numbers such as 1,234")
    sheet: str | None = Field(None, description="The worksheet of a workbook")
    table: str = Field("subjects", description="The table of a z-Tree file")
    app: str | None = Field(None, description="The app of a wide oTree export")

    columns: Columns = Field({}, description="The round table's column: the file's")
    pair: tuple[Columns, Columns] | None = Field(None, description="Each member's columns, in a pair's row")
    keep: Conditions = Field({}, description="Keep the rows that meet all of these")
    drop: Conditions = Field({}, description="Drop the rows that meet any of these")
    exclude: OneOrMore[str] = Field([], description="Subjects who are not fitted, but still are opponents")
    codes: CodeSettings = CodeSettings()
    missing: OneOrMore[str] = Field([], description="Further ways in which the file writes a blank")
    percent: OneOrMore[Literal["beliefs", "shares"]] = Field([])
    round_offset: int = Field(0, ge=-limits.ROUNDS, le=limits.ROUNDS, description="Added to every round")
    returning_subjects: bool = Field(False, description="An id in two sessions is one person")

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"unknown encoding {name!r}. Use a name such as cp1251 or shift_jis") from None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if sum(map(bool, (self.files, self.simulate, self.published))) > 1:
            raise ValueError("give only one of `files`, `simulate` and `published`")
        if self.pair and (self.pair[0].keys() != self.pair[1].keys() or "subject" not in self.pair[0]):
            raise ValueError("both members of `pair` need the same keys, and `subject` among them")
        return self
