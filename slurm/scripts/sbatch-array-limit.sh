#!/bin/bash
# With %1, the elements of an array run one at a time.
#SBATCH --array=1,5%1
mkdir turn && sleep 0.3 && rmdir turn && echo "$SLURM_ARRAY_TASK_ID ran alone"
