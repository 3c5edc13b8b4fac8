from pathlib import Path

from gamelearn.pipeline.rules import plan_studies, restamp, run_process, run_step

ROOT = Path(workflow.current_basedir.get_path_or_uri(secret_free=True)).parents[1]
WORK = "results/{study}/.work"


configfile: ROOT / "config/config.yaml"


PLANS = plan_studies(config, bundled=ROOT / "config")


wildcard_constraints:
    study="|".join(PLANS),
    fingerprint="[0-9a-f]+",
    model="[^/]+",
    experiment="[^/]+",


rule stamp:
    """Clear away a stage's old files, since something that it reads has changed."""
    output:
        WORK + "/stamps/{stage}/{fingerprint}",
    log:
        WORK + "/logs/stamp/{stage}~{fingerprint}.log",
    localrule: True
    run:
        restamp(PLANS[wildcards.study], wildcards.stage)
