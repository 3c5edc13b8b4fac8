"""Fingerprints of the code that each stage runs, so that an edit or an upgrade reruns what it can affect."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from gamelearn.files import digest

PACKAGE = Path(__file__).parents[1]

# What a stage is known not to run; anything new counts until it is listed. Reading and the models reach
# the fits through each task's own fingerprint, which covers the player's arrays and the model's source.
_NOT_IN_FIGURES = ("report/", "cli/")
_NOT_IN_TABLES = (*_NOT_IN_FIGURES, "figures/")
_NOT_IN_FITS = (
    *_NOT_IN_TABLES,
    *(
        "analyses/",
        "catalogue.py",
        "estimation/frames.py",
        "estimation/results.py",
        "presentation/",
        "published/",
    ),
    *("models/", "reading/", "simulation/", "study/"),
)
_NUMERICAL = ("numba", "numpy", "scipy")
_STATISTICAL = (*_NUMERICAL, "nashpy", "pandas", "pyarrow", "statsmodels")
_STAGES = {
    "fits": (_NOT_IN_FITS, _NUMERICAL),
    "gather": ((*_NOT_IN_TABLES, "analyses/", "published/"), _STATISTICAL),
    "tables": (_NOT_IN_TABLES, _STATISTICAL),
    "figures": (_NOT_IN_FIGURES, (*_STATISTICAL, "matplotlib")),
    "all": (
        (),
        (*_STATISTICAL, "matplotlib", "jinja2", "pydantic", "python-calamine", "pyyaml", "snakemake"),
    ),
}


@cache
def code_of(stage: str) -> str:
    left_out, libraries = _STAGES[stage]
    sources = (
        part for name, text in _sources().items() if not name.startswith(left_out) for part in (name, text)
    )
    return digest(*sources, *map(_version, libraries))


@cache
def _sources() -> dict[str, bytes]:
    files = (path for path in sorted(PACKAGE.rglob("*.*")) if path.suffix in (".py", ".html", ".css", ".js"))
    return {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in files}


_version = cache(version)
