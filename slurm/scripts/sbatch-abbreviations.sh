#!/bin/bash
# Long options can be cut short, and short ones joined.
sbatch -QWJbrief -N1 -olog --part short --cpus-per-t=2 --tasks-per-node=2 \
  --wrap 'echo "$SLURM_JOB_NAME $SLURM_JOB_PARTITION $SLURM_CPUS_PER_TASK $SLURM_NTASKS_PER_NODE"'
cat log
