#!/bin/bash
# A step picks its node by name, by exclusion or by position.
#SBATCH -N2 -C fast
report='echo "$SLURMD_NODENAME: node $SLURM_NODEID of $SLURM_STEP_NODELIST, job on $SLURM_JOB_NODELIST"'
srun --nodes=1 --ntasks=1 -w n2 sh -c "$report"
srun -N1 -n1 -x n2 sh -c "$report"
srun -N1 -n1 -r1 sh -c "$report"
