for plan in PLANS:

    rule:
        name:
            f"tables_{plan.name}"
        input:
            plan.files["gather"],
            RUN.redo_stale(plan.files["tables"]),
        output:
            reported(plan.files["tables"]),
        log:
            f"results/{plan.name}/.work/logs/tables.log",
        threads: plan.cores
        resources:
            mem_mb=memory(plan),
            runtime=minutes(plan, "tables"),
        run:
            RUN.step("present", output, log)
