#!/bin/bash
# A step can be smaller than its job, and steps are numbered from 0.
#SBATCH -N1 -n4
report='echo "step $SLURM_STEP_ID: rank $SLURM_PROCID of $SLURM_NTASKS"'
srun -n1 sh -c "$report"
srun -n2 sh -c "$report" | sort
