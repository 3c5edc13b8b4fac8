"""A study's files, named before any job runs. Reading a saved plan needs no scientific library.

Nothing stale can pass for current, whatever the files' dates and whether or not Snakemake's metadata is kept:
an estimation job's fingerprint is part of its file's name, and each later stage depends on a *stamp*, a file
that is named after everything which the stage reads.
"""

import glob
import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from gamelearn.errors import StudyError
from gamelearn.files import digest, write_text
from gamelearn.pipeline.code import code_of

SAVED_PLANS = Path(".snakemake/gamelearn")


@dataclass(frozen=True)
class Plan:
    """Paths are relative to the working directory."""

    study_file: str
    name: str  # of the study's folders
    batches: int  # 0 for a job for each subject × model × experiment
    patterns: list[str]  # the files that the study reads
    inputs: str  # their fingerprint
    jobs: list[str]
    fingerprints: dict[str, str]  # by stage
    files: dict[str, list[str]]  # what each stage may write
    drawings: list[dict[str, list[str]]]  # for each figure job, the files of each of its outputs
    captions: dict[str, str]  # by file, for those that a report shows

    def stamp(self, stage: str) -> str:
        return f"{work_folder(self.name)}/stamps/{stage}/{self.fingerprints[stage]}"


def work_folder(name: str) -> str:
    return f"results/{name}/.work"


def plan_study(study_file: Path, batches: int = 0) -> Plan:
    """The saved plan if nothing has changed since it was made, and otherwise a new one."""
    study_file = study_file.absolute()
    saved = SAVED_PLANS / f"{digest(str(study_file), str(batches), code_of('all'))}.json"
    with suppress(OSError):
        plan = Plan(**json.loads(saved.read_text("utf-8")))
        if plan.inputs == fingerprint_inputs(plan.patterns):
            return plan

    from gamelearn.pipeline.planning import make_plan

    plan = make_plan(study_file, batches)
    write_text(saved, json.dumps(asdict(plan)))
    return plan


def fingerprint_inputs(patterns: list[str], checksums: dict[Path, str] | None = None) -> str:
    """Of the files that the patterns match now. `checksums` gives those that are known."""
    parts = []
    for pattern in patterns:
        for path in sorted(map(Path, glob.glob(pattern, recursive=True))):  # noqa: PTH207 (it is absolute)
            if path.is_file():
                parts += [str(path), (checksums or {}).get(path) or checksum(path)]
    return digest(*parts)


def checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise StudyError(f"{path}: {error.strerror}. Check the path and its permissions.") from None
