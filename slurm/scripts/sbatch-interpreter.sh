#!/bin/bash
# The first line can name any interpreter.
printf '%s\n' '#!/usr/bin/awk -f' '#SBATCH -J in-awk -o log' 'BEGIN { print ENVIRON["SLURM_JOB_NAME"] }' >job
sbatch -Q -W job
cat log
