for plan in PLANS.values():
    for share, drawings in enumerate(plan.drawings):

        rule:
            name:
                f"figures_{plan.name}_{share + 1}"
            input:
                plan.stamp("figures"),
                plan.files["gather"],
            output:
                list(drawings.values()),
            log:
                f"results/{plan.name}/.work/logs/figures_{share + 1}.log",
            params:
                study=plan.name,
                share=str(share),
            run:
                run_process("draw", PLANS[params.study], log[0], params.share)


rule subject_figure:
    """One subject's time path, on request."""
    input:
        lambda wildcards: PLANS[wildcards.study].stamp("figures"),
        lambda wildcards: PLANS[wildcards.study].files["gather"],
    output:
        multiext("figures/{study}/subjects/{path}", ".pdf", ".png"),
    log:
        WORK + "/logs/subjects/{path}.log",
    run:
        run_process("draw_subject", PLANS[wildcards.study], log[0], wildcards.path)
