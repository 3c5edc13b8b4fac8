rule fit:
    """Fit one model to one subject of one experiment, in sample and held out."""
    output:
        WORK + "/jobs/fit/{model}/{experiment}/{subject}~{fingerprint}.json",
    log:
        WORK + "/logs/fit/{model}-{experiment}-{subject}~{fingerprint}.log",
    run:
        run_step("estimate", PLANS[wildcards.study], log[0], output[0])


for kind in ("fit_baselines", "fit_treatments", "fit_aggregate", "fit_batch"):

    rule:
        name:
            kind
        output:
            f"{WORK}/jobs/{kind}/" + "{unit}~{fingerprint}.json",
        log:
            f"{WORK}/logs/{kind}/" + "{unit}~{fingerprint}.log",
        run:
            run_step("estimate", PLANS[wildcards.study], log[0], output[0])


for plan in PLANS.values():

    rule:
        name:
            f"gather_{plan.name}"
        input:
            plan.stamp("gather"),
            plan.jobs,
        output:
            plan.files["gather"],
        log:
            f"results/{plan.name}/.work/logs/gather.log",
        params:
            study=plan.name,
        run:
            run_step("gather", PLANS[params.study], log[0])
