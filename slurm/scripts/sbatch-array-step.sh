#!/bin/bash
# An array's range can have a step.
#SBATCH --array=2-10:4
echo "index=$SLURM_ARRAY_TASK_ID count=$SLURM_ARRAY_TASK_COUNT" \
  "min=$SLURM_ARRAY_TASK_MIN max=$SLURM_ARRAY_TASK_MAX step=$SLURM_ARRAY_TASK_STEP"
[[ -e slurm-${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID.out ]] && echo "has its own file"
