"""The few names that the Snakefiles use."""

import subprocess
import sys
import traceback
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from gamelearn.errors import StudyError, suggest
from gamelearn.files import write_text
from gamelearn.pipeline.plan import Plan, plan_study
from gamelearn.pipeline.stamps import check_owner, restamp

__all__ = ["plan_studies", "restamp", "run_process", "run_step"]

KEYS = ("study", "batches")


def plan_studies(config: Mapping[str, Any], bundled: Path) -> dict[str, Plan]:
    """A plan for each study of the configuration. Bad input ends the run here, before any file is touched."""
    try:
        for key in config.keys() - KEYS:
            raise StudyError(f"Unknown configuration key {key!r}. {suggest(key, KEYS)}")
        if not str(config["batches"]).isdecimal():
            raise StudyError(
                f"`batches` is {config['batches']!r}. Give a whole number, or 0 for no batching."
            )
        entries = config["study"] if isinstance(config["study"], list) else [config["study"]]
        plans: dict[str, Plan] = {}
        for entry in map(str, entries):
            places = [Path(entry).expanduser(), bundled / f"{entry}.yaml"]
            plan = plan_study(next(filter(Path.is_file, places), places[0]), int(config["batches"]))
            if plans.setdefault(plan.name, plan) is not plan:
                raise StudyError(f"Two studies are called {plan.name!r}. Give one of them another `name`.")
            check_owner(plan)
    except StudyError as error:
        sys.exit(f"Error: {error}")
    return plans


def run_step(step: str, plan: Plan, log: str, *arguments: str) -> None:
    """Run a function of `steps` in this process. The log is written only if it fails."""
    try:
        getattr(import_module("gamelearn.pipeline.steps"), step)(plan, *arguments)
    except Exception:
        write_text(Path(log), traceback.format_exc())
        raise


def run_process(step: str, plan: Plan, log: str, *arguments: str) -> None:
    """Run a step in a process of its own, as Matplotlib needs. No shell sees the users' paths."""
    study = [plan.study_file, str(plan.batches), plan.fingerprints["report"]]
    with Path(log).open("w") as file:
        command = [sys.executable, "-m", "gamelearn.pipeline", step, *study, *arguments]
        subprocess.run(command, stdout=file, stderr=file, check=True)
