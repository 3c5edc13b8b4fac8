"""Stamps: a new one clears away all that its stage wrote before, and so makes the stage run again."""

import json
import os
from contextlib import suppress
from pathlib import Path

from gamelearn.errors import StudyError
from gamelearn.files import write_text
from gamelearn.pipeline.plan import Plan, work_folder


def restamp(plan: Plan, stage: str) -> None:
    """Only files that an earlier stamp lists are removed, so a user's own are safe."""
    stamp = Path(plan.stamp(stage))
    current = plan.jobs if stage == "gather" else []
    for old in stamp.parent.glob("[0-9a-f]*"):
        for file in set(json.loads(old.read_bytes())).difference(current):
            _remove(Path(file), plan)
        old.unlink()
    write_text(_owner_file(plan), os.path.relpath(plan.study_file))
    write_text(stamp, json.dumps([*plan.files[stage], *current]))


def _remove(file: Path, plan: Plan) -> None:
    if ".." not in file.parts and file.parts[:2] in (("results", plan.name), ("figures", plan.name)):
        with suppress(FileNotFoundError):
            file.unlink()


def check_owner(plan: Plan) -> None:
    """Refuse to replace the results of another study that has the same name."""
    owner = _owner_file(plan)
    other = Path(owner.read_text("utf-8")) if owner.exists() else None
    if other and other.exists() and not other.samefile(plan.study_file):
        raise StudyError(
            f"results/{plan.name} holds the results of {other}, which has the same name as {plan.study_file}."
            f" Give one study another `name`, run in another folder, or delete results/{plan.name}"
            f" and figures/{plan.name}."
        )


def _owner_file(plan: Plan) -> Path:
    return Path(work_folder(plan.name), "study")
