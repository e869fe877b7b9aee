#!/bin/bash
# Waiting for an array gives the highest exit code of its elements.
#SBATCH --array=0,7,3
echo "index $SLURM_ARRAY_TASK_ID"
exit "$SLURM_ARRAY_TASK_ID"
