#!/bin/bash
# The command line beats SBATCH_ variables, which beat the script's directives.
printf '%s\n' '#!/bin/sh' '#SBATCH -J script -p main -c 2 -o log' \
  'echo "$SLURM_JOB_NAME $SLURM_JOB_PARTITION $SLURM_CPUS_PER_TASK"' >job
SBATCH_JOB_NAME=variable SBATCH_PARTITION=short sbatch -Q -W -J line job
cat log
