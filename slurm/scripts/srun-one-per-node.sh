#!/bin/bash
# Without a number of tasks, a step has one on each node.
#SBATCH -N3
srun sh -c 'echo "$SLURM_PROCID of $SLURM_NTASKS on $SLURMD_NODENAME"' | sort
