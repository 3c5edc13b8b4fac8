# Snakemake reads this unasked. A fit takes about a millisecond, so jobs share one interpreter
# and are scheduled without a solver or a rate limit.
force-use-threads: true
scheduler: greedy
scheduler-subsample: 100
max-jobs-per-timespan: 1000000/1s

# Fingerprints tell what is stale, so Snakemake's own records and checksums are not consulted.
rerun-triggers: [mtime]
max-checksum-file-size: 0

# Files are written whole or not at all, and the workflow holds a lock that ends with its process.
# So a killed run needs no --unlock.
nolock: true
rerun-incomplete: true
show-failed-logs: true
