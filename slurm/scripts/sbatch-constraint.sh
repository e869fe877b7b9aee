#!/bin/bash
# Constraints are joined by & and |.
report='echo "$SLURM_JOB_NODELIST"'
sbatch -Q -W -o either -N3 -C 'fast|big' --wrap "$report"
sbatch -Q -W -o both -N2 -C 'fast&fast' --wrap "$report"
cat either both
sbatch -C 'fast&big' --wrap true
