#!/bin/bash
# The variables of tasks on one node.
#SBATCH -N1 -n3
srun sh -c 'echo "rank=$SLURM_PROCID local=$SLURM_LOCALID node=$SLURM_NODEID of $SLURM_NTASKS, step $SLURM_STEP_ID"' | sort
