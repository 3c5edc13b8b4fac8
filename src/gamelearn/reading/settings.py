"""The `data` section of a study file."""

from gamelearn.study.section import Section


class DataSettings(Section):
    files: str | list[str] = []
    simulate: str | None = None
    published: str | None = None
