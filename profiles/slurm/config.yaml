# snakemake --profile profiles/slurm --config study=path/to/study.yaml
# Nothing here names a site. docs/clusters.md shows how to give a partition or an account.
executor: slurm
jobs: 100

# The estimation jobs of each study. `--config batches=N` chooses another number. It is not set
# under `config:` here, since any --config on the command line would replace that whole key.
set-scatter:
  batches: 16

# A job that is cancelled or runs out of time or memory is submitted again, with larger requests.
retries: 2
latency-wait: 60

# squeue works with or without an accounting database. Most jobs end within a minute.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
