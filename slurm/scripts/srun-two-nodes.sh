#!/bin/bash
# The variables of tasks on two nodes.
#SBATCH -N2 --ntasks-per-node=2 -C fast
srun sh -c 'echo "rank=$SLURM_PROCID local=$SLURM_LOCALID node=$SLURM_NODEID $SLURMD_NODENAME" \
  "ranks here=$SLURM_GTIDS step=$SLURM_STEP_NODELIST,$SLURM_STEP_NUM_TASKS,$SLURM_STEP_TASKS_PER_NODE"' | sort
