"""The whole workflow on simulated choices, at a usual size and at ten times that in each direction.

python benchmarks/scale.py [subjects] [rounds] [actions] [--cores N] [--keep FOLDER]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from processes import Usage, snakemake

# Subjects, rounds and actions. Each direction multiplies its own by ten.
USUAL = {
    "subjects": {"subjects": 500, "rounds": 60, "actions": 2},
    "rounds": {"subjects": 50, "rounds": 300, "actions": 2},
    "actions": {"subjects": 50, "rounds": 60, "actions": 2},
}
MEGABYTES = 2000


def write_study(folder: Path, subjects: int, rounds: int, actions: int) -> None:
    """A coordination game. Half of the time, a subject copies the opponent's last move."""
    rng, labels = np.random.default_rng(0), np.array([f"a{n}" for n in range(actions)])
    opponent, whim = rng.integers(actions, size=(2, subjects, rounds))
    choice = np.where(rng.random(whim.shape) < 0.5, np.roll(opponent, 1, axis=1), whim)
    subject, round_ = np.indices(choice.shape).reshape(2, -1) + 1
    table = pd.DataFrame({"subject": subject, "session": (subject - 1) // 10, "round": round_})
    table = table.assign(
        action=labels[choice.ravel()], opponent_action=labels[opponent.ravel()], simulated=True
    )
    table[[f"belief_{label}" for label in labels]] = rng.dirichlet(np.ones(actions), len(table))
    payoffs = 1 + np.diag(np.linspace(2, 3, actions))
    game = {"rows": labels.tolist(), "columns": labels.tolist(), "payoffs": payoffs.tolist()}
    folder.mkdir(parents=True)
    table.to_csv(folder / "rounds.csv", index=False)
    (folder / "study.yaml").write_text(
        yaml.dump({"name": "scale", "data": "rounds.csv", "games": {"g": game}})
    )


def measure(parent: Path, size: dict[str, int], cores: int, *targets: str) -> Usage:
    folder = parent / "x".join(map(str, size.values()))
    write_study(folder, **size)
    usage = snakemake(folder, cores, *targets, "--config", "study=study.yaml")
    fits = pd.read_csv(folder / "results/scale/fits.csv")
    if not np.isfinite(fits["loglik"]).all():
        sys.exit(f"{size}: a likelihood is not finite")
    if not targets:
        print(
            *(f"{count:>8,}" for count in (*size.values(), len(fits))),
            *(f"{value:>11,.0f}" for value in usage),
            flush=True,
        )
    return usage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directions", nargs="*", default=list(USUAL))
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parent = options.keep or Path(scratch)
        measure(parent, {"subjects": 2, "rounds": 20, "actions": 2}, 1, "results/scale/fits.csv")  # compiles
        print("subjects   rounds  actions     fits     seconds   processor   megabytes")
        for direction in options.directions:
            size = USUAL[direction]
            small, large = (
                measure(parent, size | {direction: size[direction] * times}, options.cores)
                for times in (1, 10)
            )
            print(
                f"10 × the {direction}: {large.seconds / small.seconds:.1f} × the time,"
                f" {large.processor_seconds / small.processor_seconds:.1f} × the processor time"
            )
            if large.megabytes > MEGABYTES:
                sys.exit(f"The peak memory is over {MEGABYTES} MB.")


if __name__ == "__main__":
    main()
