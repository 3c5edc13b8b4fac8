"""The `figures` section of a study file."""

from gamelearn.study.section import Section


class FigureSettings(Section):
    action: str | None = None
