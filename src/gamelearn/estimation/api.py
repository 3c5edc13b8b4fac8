"""Estimation from Python, without Snakemake."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import pandas as pd

from gamelearn.engine.model import Model
from gamelearn.errors import StudyError, suggest
from gamelearn.estimation.kinds import KINDS
from gamelearn.estimation.results import Results
from gamelearn.estimation.task import Row, Task
from gamelearn.models.catalogue import BUILT_IN
from gamelearn.study.study import Study

CHUNK = 32  # tasks that a thread takes at a time
AHEAD = 4  # chunks that wait for each thread


def fit(study: Study, models: Sequence[str] | None = None, cores: int = 1) -> Results:
    """Fit models to each player by global maximum likelihood.

    `models` names some of the study's models, or built-in ones; by default all that the study lists.
    Held-out scores and the other analyses are worked out when they are first asked for.
    """
    if cores < 1:
        raise StudyError(f"cores is {cores}. Ask for at least 1.")
    if models is not None:
        names = [models] if isinstance(models, str) else models
        study = replace(study, models={name: _model(study, name) for name in names})
        if not any(model.applies_to(player) for model in study.models.values() for player in study.players):
            raise StudyError(f"None of the models {list(names)} applies to this study's data.")
    results = Results(study, lambda kind: pd.DataFrame(run(KINDS[kind](study), cores)))
    results.rows("fits")
    return results


def _model(study: Study, name: str) -> Model:
    known = BUILT_IN | study.models
    if name not in known:
        raise StudyError(f"There is no model {name!r}. {suggest(name, known)}")
    stating = (player.history.rounds for player in study.players if player.has_beliefs)
    if known[name].needs_beliefs and any((rounds["scored"] & ~rounds["stated"]).any() for rounds in stating):
        raise StudyError(
            f"List {name} in the study file, so that no model is scored where a belief is missing."
        )
    return known[name]


def run(tasks: Iterable[Task], cores: int = 1) -> list[Row]:
    """The tasks' rows, in order. Kernels release the GIL, so threads use the cores.

    Tasks are drawn as they are needed. Holding them all sets off full garbage collections, which stop every thread.
    """
    if cores == 1:
        return [row for task in tasks for row in task.run()]
    waiting, chunks = iter(tasks), []
    with ThreadPoolExecutor(cores) as pool:
        while chunk := list(islice(waiting, CHUNK)):
            chunks.append(pool.submit(run, chunk))
            if len(chunks) > AHEAD * cores:
                chunks[-AHEAD * cores].result()
    return [row for chunk in chunks for row in chunk.result()]
