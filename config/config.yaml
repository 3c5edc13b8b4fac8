# The studies to run: names of the bundled ones in this folder, or paths of your own study files.
# For one run: snakemake --cores 2 --config study=path/to/study.yaml
study: [nyarko_schotter, cheung_friedman, published]

# A number deals the estimation into that many jobs a study, which suits a cluster, where a job costs
# seconds and a fit a millisecond. 0 gives a job to each subject × model × experiment, unless the
# profile asks for batches, as profiles/slurm does.
batches: 0
