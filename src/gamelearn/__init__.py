"""Fit and compare models of learning in games, subject by subject.

study = gamelearn.load_study("study.yaml")
result = gamelearn.fit(study, models=["ewa"])
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gamelearn.checks.api import run_check
    from gamelearn.engine.model import Parameter
    from gamelearn.errors import StudyError
    from gamelearn.estimation.api import fit
    from gamelearn.estimation.results import Results
    from gamelearn.study.load import load_study
    from gamelearn.study.study import Study

__version__ = "0.1.0.dev0"
__all__ = ["Parameter", "Results", "Study", "StudyError", "fit", "load_study", "run_check"]

_HOMES = {
    "Parameter": "engine.model",
    "Results": "estimation.results",
    "Study": "study.study",
    "StudyError": "errors",
    "fit": "estimation.api",
    "load_study": "study.load",
    "run_check": "checks.api",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line and Snakemake start without pandas and Numba."""
    if name not in _HOMES:
        raise AttributeError(f"module 'gamelearn' has no attribute {name!r}")
    return getattr(import_module(f"gamelearn.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
