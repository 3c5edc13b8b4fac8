"""A small made-up study, and the commands that run it. All processes share the package's Numba cache."""

import os
import random
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
GAMELEARN = [sys.executable, "-m", "gamelearn"]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile"), "--cores", "1"]
# Root ignores permissions, unless it gives up that right.
HEEDING_PERMISSIONS = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

SUBJECTS = ("alder", "birch", "cedar", "damson")
MODELS = ("cournot", "reinforcement")
FITS = "results/tiny/fits.csv"


def write_study(folder, subjects=SUBJECTS, models=MODELS, extra="", flipped=None):
    """`flipped` names a subject whose choices are reversed. The files get old dates, as from an archive."""
    rows = ["subject,round,action,opponent_action"]
    for subject in subjects:
        rng, own = random.Random(subject), ["up", "down"][:: -1 if subject == flipped else 1]
        rows += [f"{subject},{n},{rng.choice(own)},{rng.choice(['up', 'down'])}" for n in range(1, 17)]
    game = "{rows: [up, down], columns: [up, down], payoffs: [[6, 3], [3, 5]]}"
    study = f"name: tiny\ndata: rounds.csv\ngames: {{g: {game}}}\nmodels: [{', '.join(models)}]\n{extra}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in {"rounds.csv": "\n".join(rows), "study.yaml": study}.items():
        (folder / name).write_text(text + "\n")
        os.utime(folder / name, (1e9, 1e9))
    return folder


def call(folder, command, status=0, **environment):
    """All that the command printed."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    assert done.returncode == status, done.stdout[-3000:]
    return done.stdout


def run(folder, *arguments, **options):
    return call(folder, [*GAMELEARN, "run", "study.yaml", "--cores", "1", *arguments], **options)


def snakemake(folder, *arguments, **options):
    return call(folder, [*SNAKEMAKE, *arguments, "--config", "study=study.yaml"], **options)


def job_counts(log):
    """From the first table of jobs in Snakemake's log."""
    table = log.partition("Job stats:")[2].partition("\n\n")[0]
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.M)}


def outputs(folder, *patterns):
    """The bytes of each public file but the pages, which record paths and versions."""
    paths = (
        path for pattern in patterns or ("results/**/*", "figures/**/*") for path in folder.glob(pattern)
    )
    names = (path.relative_to(folder).as_posix() for path in paths if path.is_file())
    return {n: (folder / n).read_bytes() for n in names if "/." not in n and not n.endswith(".html")}


def copy_of(folder, place):
    return Path(shutil.copytree(folder, place / "a copy"))


def wait_for(condition, process=None):
    """Until the condition holds, which it must while the process lives."""
    deadline = time.monotonic() + 600
    while not (found := condition()):
        assert (process is None or process.poll() is None) and time.monotonic() < deadline
        time.sleep(0.002)
    return found
