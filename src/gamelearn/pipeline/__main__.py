"""Run one step in a process of its own: Matplotlib is not safe in threads."""

import sys
from dataclasses import replace
from pathlib import Path

from gamelearn.pipeline import steps
from gamelearn.pipeline.plan import plan_study

if __name__ == "__main__":
    step, study_file, batches, fingerprint, *arguments = sys.argv[1:]
    plan = plan_study(Path(study_file), int(batches))
    getattr(steps, step)(replace(plan, fingerprints=plan.fingerprints | {"report": fingerprint}), *arguments)
