"""What the rules run. Each step loads, calls the library, and saves."""

import json
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from gamelearn import presentation
from gamelearn.errors import StudyError
from gamelearn.estimation.results import Results
from gamelearn.estimation.task import Row
from gamelearn.files import replacing, write_text
from gamelearn.pipeline.plan import Plan, work_folder
from gamelearn.pipeline.planning import Job, files_of, plan_and_jobs
from gamelearn.presentation.outputs import BookOutput, FigureOutput, TableOutput
from gamelearn.study.load import load_study
from gamelearn.study.study import Study


class Loaded(NamedTuple):
    study: Study
    jobs: dict[str, Job]


_loading = threading.Lock()


def load(plan: Plan) -> Loaded:
    """The plan's study, read once a process."""
    with _loading:
        return _load(plan.study_file, plan.batches, plan.fingerprints["report"])


@cache
def _load(study_file: str, batches: int, fingerprint: str) -> Loaded:
    study = load_study(study_file)
    plan, jobs = plan_and_jobs(study, batches)
    if plan.fingerprints["report"] != fingerprint:
        raise StudyError(
            f"{study_file}: the study, its data or the code changed during the run. Run it again."
        )
    return Loaded(study, jobs)


def results_of(plan: Plan) -> Results:
    return Results(load(plan).study, lambda kind: pd.read_parquet(_rows_file(plan, kind)))


def _rows_file(plan: Plan, kind: str) -> Path:
    return Path(work_folder(plan.name), f"{kind}.parquet")


def estimate(plan: Plan, file: str) -> None:
    rows = [task.run() for *_, task in load(plan).jobs[file]]
    write_text(Path(file), json.dumps(rows, default=lambda value: value.tolist()))


def gather(plan: Plan) -> None:
    study, jobs = load(plan)
    found: dict[str, dict[int, list[Row]]] = {
        Path(file).stem: {} for file in plan.files["gather"] if file.startswith(work_folder(plan.name))
    }
    for file, job in jobs.items():
        for (kind, place, _), rows in zip(
            job, json.loads(Path(file).read_bytes(), object_hook=_compact), strict=True
        ):
            found[kind][place] = rows
    for kind, by_place in found.items():
        with replacing(_rows_file(plan, kind)) as scratch:
            pd.DataFrame([row for place in sorted(by_place) for row in by_place[place]]).to_parquet(scratch)
    if not study.players:
        return

    results, folder = results_of(plan), Path("results", plan.name)
    presentation.write_csv(results.fits, folder / "fits.csv", study.origin)
    presentation.write_csv(results.parameters, folder / "parameters.csv", study.origin)
    marks = {"simulated": True} if study.origin == "simulated" else {}
    presentation.write_csv(study.rounds.assign(**marks), folder / "rounds.csv", "observed")
    with replacing(folder / "predictions.parquet") as scratch:
        results.predictions.assign(**({"origin": study.origin} if marks else {})).to_parquet(scratch)


def _compact(row: Row) -> Row:
    return {**row, "probabilities": np.array(row["probabilities"], float)} if "probabilities" in row else row


def tabulate(plan: Plan) -> None:
    results = results_of(plan)
    for output in results.outputs.values():
        if isinstance(output, TableOutput):
            stem = Path(files_of(output, plan.name)[0]).with_suffix("")
            presentation.save_table(output.make(results), output.caption, stem, results.study.origin)


def draw(plan: Plan, share: str) -> None:
    results = results_of(plan)
    for name, files in plan.drawings[int(share)].items():
        output, path = results.outputs[name], Path(files[0])
        if isinstance(output, BookOutput):
            presentation.save_book(output.make(results), path, results.study.origin)
        elif isinstance(output, FigureOutput):
            presentation.save_figure(output.make(results), path.with_suffix(""), results.study.origin)


def draw_subject(plan: Plan, path: str) -> None:
    from gamelearn.figures.time_paths import subject_figure

    results = results_of(plan)
    player = next(player for player in results.study.players if player.path == path)
    stem = Path("figures", plan.name, "subjects", path)
    presentation.save_figure(subject_figure(results, player), stem, results.study.origin)
