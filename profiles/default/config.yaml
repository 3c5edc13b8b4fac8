# Snakemake reads this unasked. A fit takes about a millisecond, so jobs share one interpreter
# and are scheduled without a solver or a rate limit.
force-use-threads: true
scheduler: greedy
scheduler-subsample: 50
max-jobs-per-timespan: 1000000/1s
rerun-incomplete: true
show-failed-logs: true
