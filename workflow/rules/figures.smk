for plan in PLANS:
    for share, files in enumerate(plan.drawings, 1):

        rule:
            name:
                f"figures_{plan.name}_{share}"
            input:
                plan.files["gather"],
                RUN.redo_stale(files),
            output:
                reported(files),
            log:
                f"results/{plan.name}/.work/logs/figures_{share}.log",
            threads: plan.cores
            resources:
                mem_mb=memory(plan),
                runtime=minutes(plan, "figures"),
            run:
                RUN.step("present", output, log)


SUBJECT = ["figures/{study}/subjects/{path}.pdf", "figures/{study}/subjects/{path}.png"]


rule subject_figure:
    """One subject's time path, on request."""
    input:
        lambda wildcards: RUN.plans[wildcards.study].files["gather"],
        RUN.redo_stale(SUBJECT),
    output:
        SUBJECT,
    log:
        "results/{study}/.work/logs/subjects/{path}.log",
    localrule: True
    run:
        RUN.step("draw_subject", output, log)
