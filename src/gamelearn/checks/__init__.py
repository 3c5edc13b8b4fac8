"""What a design can and cannot show: recovery, planning, pooling and free play.

Each check is a package with two modules. `work` splits it into `units(study)`, and `run(results, unit)` gives
one unit's Tally from that unit's own random numbers. `outputs` makes tables and figures of the summed tallies.
"""

CHECKS = ("recovery", "plan", "pooling", "dynamics")
