from running import job_counts, outputs, snakemake, write_study

TABLE = "results/tiny/tables/model_recovery.csv"


def test_a_target_is_the_same_in_any_batches_and_never_stale(tmp_path):
    folder = write_study(tmp_path / "one", extra="recovery: {replications: 250}")
    assert job_counts(snakemake(folder, "recovery"))["recovery_batch"] == 6
    other = write_study(tmp_path / "two", extra="recovery: {replications: 250}")
    log = snakemake(other, "recovery", "--cores", "2", "--set-scatter", "batches=4")
    assert job_counts(log)["recovery_batch"] == 4
    assert outputs(folder) == outputs(other)
    assert outputs(folder)[TABLE].splitlines()[1].endswith(b",simulated")

    write_study(folder, extra="recovery: {replications: 50}")
    due = job_counts(snakemake(folder, "recovery", "--dry-run"))
    assert due == {"recovery": 1, "recovery_batch": 2, "recovery_outputs_tiny": 1, "total": 4}
    write_study(folder, extra="recovery: {replications: 250}", flipped="birch")
    snakemake(folder, "results/tiny/fits.csv")
    assert not list(folder.rglob("*recovery*"))
