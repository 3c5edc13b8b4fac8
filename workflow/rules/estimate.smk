# A fit takes about a millisecond. With `threads: 0` Snakemake queues many at each round of its scheduler,
# whose cost grows with the number of jobs; RUN.step still keeps to --cores.
rule fit:
    """Fit one model to one subject of one experiment, in sample and held out."""
    output:
        "results/{study}/.work/jobs/fit/{model}/{experiment}/{subject}~{fingerprint}.json",
    log:
        "results/{study}/.work/logs/fit/{model}-{experiment}-{subject}~{fingerprint}.log",
    threads: 0
    run:
        RUN.step("estimate", output, log)


# The other kinds of estimation, such as baselines and recovery: a rule for each that the studies ask for.
for kind in sorted(RUN.job_rules() - {"fit", "fit_batch"}):

    rule:
        name:
            kind
        output:
            f"results/{{study}}/.work/jobs/{kind}/{{unit}}~{{fingerprint}}.json",
        log:
            f"results/{{study}}/.work/logs/{kind}/{{unit}}~{{fingerprint}}.log",
        threads: 0
        run:
            RUN.step("estimate", output, log)


BATCH = "results/{study}/.work/jobs/fit_batch/{batch}~{fingerprint}.json"


rule fit_batch:
    """A balanced share of all of the jobs above, in their place."""
    output:
        BATCH,
    log:
        "results/{study}/.work/logs/fit_batch/{batch}~{fingerprint}.log",
    resources:
        mem_mb=lambda wildcards, attempt: RUN.megabytes(wildcards.study, attempt),
        runtime=lambda wildcards, attempt: RUN.minutes(wildcards.study, BATCH.format(**wildcards), attempt),
    run:
        RUN.step("estimate", output, log)


MARKER = "results/{study}/.work/jobs/done/{fingerprint}.json"


rule fits_done:
    """Stand for a part of a large study's jobs."""
    input:
        lambda wildcards: RUN.plans[wildcards.study].markers[MARKER.format(**wildcards)],
    output:
        touch(MARKER),
    localrule: True


for plan in PLANS:

    rule:
        name:
            f"gather_{plan.name}"
        input:
            list(plan.markers) or plan.jobs,
            RUN.redo_stale(plan.files["gather"]),
        output:
            plan.files["gather"],
        log:
            f"results/{plan.name}/.work/logs/gather.log",
        resources:
            mem_mb=memory(plan),
            runtime=minutes(plan, "gather"),
        run:
            RUN.step("gather", output, log)
