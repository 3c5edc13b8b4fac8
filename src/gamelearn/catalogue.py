"""Every table and figure that a study supports, in the order in which the report shows them."""

from importlib import import_module

from gamelearn.errors import StudyError
from gamelearn.presentation.outputs import Output
from gamelearn.study.study import Study

# Each section's modules. A module's `outputs(study)` names what it can make of that study.
SECTIONS = {
    "Design": ["analyses.design", "analyses.game_types", "analyses.audit", "analyses.statuses"],
    "Which model wins": [
        "figures.winners",
        "analyses.holdout",
        "analyses.selection",
        "analyses.differences",
        "figures.calibration",
    ],
    "In sample": ["analyses.score_tables", "figures.score_figures"],
    "Memory": ["figures.memory", "analyses.memory_tables"],
    "Intervals": ["analyses.intervals"],
    "Time paths": ["figures.time_paths"],
}
PUBLISHED = {"Published numbers": ["published"]}


def sections(study: Study) -> dict[str, list[Output]]:
    offered = {
        title: [output for name in modules for output in import_module(f"gamelearn.{name}").outputs(study)]
        for title, modules in (PUBLISHED if study.origin == "published" else SECTIONS).items()
    }
    return {title: found for title, found in offered.items() if found}


def outputs(study: Study) -> list[Output]:
    found = [output for section in sections(study).values() for output in section]
    names = [output.name for output in found]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise StudyError(
            f"{study.path}: two outputs are called {repeated[0]!r}. Give each a name of its own."
        )
    return found
