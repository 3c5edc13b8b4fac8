#!/usr/bin/env bash
# A whole study as one Slurm job, which needs no Snakemake plugin. With gamelearn on your PATH:
#   sbatch profiles/slurm/one-node.sbatch path/to/study.yaml [OPTION ...]
#SBATCH --job-name=gamelearn
#SBATCH --nodes=1
#SBATCH --cpus-per-task=8
#SBATCH --mem=8G
#SBATCH --time=01:00:00

exec gamelearn run "$@" --cores "$SLURM_CPUS_PER_TASK"
