for plan in PLANS:

    rule:
        name:
            f"report_{plan.name}"
        input:
            [plan.files[stage] for stage in ("gather", "tables", "figures")],
            RUN.redo_stale(plan.files["report"]),
        output:
            reported(plan.files["report"]),
        log:
            f"results/{plan.name}/.work/logs/report.log",
        threads: plan.cores
        resources:
            mem_mb=memory(plan),
            runtime=minutes(plan, "report"),
        run:
            RUN.step("report", output, log)
