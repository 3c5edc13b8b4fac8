"""Work out a study's plan."""

import glob
import heapq
from collections import defaultdict
from pathlib import Path

import pandas as pd

from gamelearn import catalogue
from gamelearn.engine.model import Model
from gamelearn.estimation.kinds import KINDS
from gamelearn.estimation.task import Task
from gamelearn.files import digest, slug
from gamelearn.pipeline.code import code_of
from gamelearn.pipeline.plan import Plan, fingerprint_inputs, work_folder
from gamelearn.presentation import FIGURE_SUFFIXES, TABLE_SUFFIXES
from gamelearn.presentation.origin import with_notice
from gamelearn.presentation.outputs import BookOutput, FigureOutput, Output, TableOutput
from gamelearn.study.load import load_study
from gamelearn.study.players import Player
from gamelearn.study.study import Study

FIGURES_A_JOB = 24  # enough to repay a process's start
SUBJECTS_A_FIGURE = 12  # that cost as much to draw in a book

Job = list[tuple[str, int, Task]]  # each task with its kind, and its place among the tasks of that kind


def make_plan(study_file: Path, batches: int) -> Plan:
    return plan_and_jobs(load_study(study_file), batches)[0]


def plan_and_jobs(study: Study, batches: int) -> tuple[Plan, dict[str, Job]]:
    name = slug(study.name)
    jobs = _jobs(study, batches)
    offered = catalogue.outputs(study)
    files = {output.name: files_of(output, name) for output in offered}
    tables = [output for output in offered if isinstance(output, TableOutput)]
    drawn: list[Output] = [output for output in offered if not isinstance(output, TableOutput)]

    estimates = digest(
        *jobs, study.origin, *(_frame_fingerprint(frame) for frame in (study.rounds, study.truth))
    )
    sources = (
        digest(*(source.sha256 for source in study.audit.sources)) if study.origin == "published" else ""
    )
    analysed = digest(
        estimates,
        sources,
        repr(study.audit.counts),
        study.settings.model_dump_json(exclude={"figures", "data"}),
    )
    looks = study.settings.figures.model_dump_json()
    patterns = [glob.escape(str(study.path)), *study.audit.patterns]
    inputs = fingerprint_inputs(patterns, {source.path: source.sha256 for source in study.audit.sources})
    plan = Plan(
        study_file=str(study.path),
        name=name,
        batches=batches,
        patterns=patterns,
        inputs=inputs,
        jobs=list(jobs),
        fingerprints={
            "gather": digest(estimates, code_of("gather")),
            "tables": digest(analysed, code_of("tables")),
            "figures": digest(analysed, looks, code_of("figures")),
            "report": digest(analysed, looks, inputs, code_of("all")),
        },
        files={
            "gather": _gathered(study, name),
            "tables": [file for output in tables for file in files[output.name]],
            "figures": [file for output in drawn for file in files[output.name]]
            + [
                f"figures/{name}/subjects/{p.path}{suffix}"
                for p in study.players
                for suffix in FIGURE_SUFFIXES
            ],
            "report": [f"results/{name}/report.html"],
        },
        drawings=[
            {output.name: files[output.name] for output in share} for share in _share_out(drawn, study)
        ],
        captions={files[output.name][0]: with_notice(output.caption, study.origin) for output in offered},
    )
    return plan, jobs


def files_of(output: Output, name: str) -> list[str]:
    if isinstance(output, TableOutput):
        return [f"results/{name}/tables/{output.name}{suffix}" for suffix in TABLE_SUFFIXES]
    suffixes = FIGURE_SUFFIXES if isinstance(output, FigureOutput) else (".pdf",)
    return [f"figures/{name}/{output.name}{suffix}" for suffix in suffixes]


def _gathered(study: Study, name: str) -> list[str]:
    public = ["fits.csv", "parameters.csv", "predictions.parquet", "rounds.csv"] if study.players else []
    return [f"{work_folder(name)}/{kind}.parquet" for kind in KINDS] + [
        f"results/{name}/{file}" for file in public
    ]


def _jobs(study: Study, batches: int) -> dict[str, Job]:
    """Each estimation job's tasks, by the file that it writes."""
    jobs: dict[str, Job] = defaultdict(list)
    for kind, tasks in KINDS.items():
        for place, task in enumerate(tasks(study)):
            jobs[task.job].append((kind, place, task))
    if batches:
        shares = _balance({name: sum(_cost(task) for *_, task in job) for name, job in jobs.items()}, batches)
        jobs = {
            f"fit_batch/{n}": [item for name in share for item in jobs[name]]
            for n, share in enumerate(shares, 1)
        }
    folder = f"{work_folder(slug(study.name))}/jobs"
    return {
        f"{folder}/{name}~{digest(code_of('fits'), *(task.fingerprint for *_, task in job))}.json": job
        for name, job in jobs.items()
    }


def _cost(task: Task) -> float:
    """Roughly in proportion to a task's time: rounds × actions × the square of the parameters searched."""
    flat = [item for part in task.arguments for item in (part if isinstance(part, tuple | list) else [part])]
    size = sum(item.history.payoffs.size for item in flat if isinstance(item, Player))
    searched = sum(len(m.rule.parameters) - len(m.constants) for m in flat if isinstance(m, Model))
    return (size + 100) * (1 + searched) ** 2


def _share_out(drawn: list[Output], study: Study) -> list[list[Output]]:
    books = sum(isinstance(output, BookOutput) for output in drawn)
    book = len(study.players) / max(books, 1) / SUBJECTS_A_FIGURE
    costs = {output.name: book if isinstance(output, BookOutput) else 1 for output in drawn}
    shares = _balance(costs, 1 + int(sum(costs.values()) // FIGURES_A_JOB))
    return [[output for output in drawn if output.name in share] for share in shares]


def _balance(costs: dict[str, float], count: int) -> list[list[str]]:
    """Deal the names into at most `count` shares, the costliest first, each to the lightest share."""
    shares: list[list[str]] = [[] for _ in range(min(count, len(costs)))]
    loads = [(0.0, place) for place in range(len(shares))]
    for name in sorted(costs, key=costs.__getitem__, reverse=True):
        load, place = loads[0]
        heapq.heapreplace(loads, (load + costs[name], place))
        shares[place].append(name)
    return shares


def _frame_fingerprint(frame: pd.DataFrame | None) -> str:
    if frame is None or frame.empty:
        return ""
    return digest(*frame.columns, pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes())
