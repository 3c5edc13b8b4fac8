for plan in PLANS.values():

    rule:
        name:
            f"tables_{plan.name}"
        input:
            plan.stamp("tables"),
            plan.files["gather"],
        output:
            plan.files["tables"],
        log:
            f"results/{plan.name}/.work/logs/tables.log",
        params:
            study=plan.name,
        run:
            run_step("tabulate", PLANS[params.study], log[0])
