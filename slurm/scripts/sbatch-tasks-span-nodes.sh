#!/bin/bash
# Tasks that do not fit on one node get as many nodes as they need.
#SBATCH -n 8 -x n3
echo "$SLURM_JOB_NUM_NODES nodes: $SLURM_JOB_NODELIST"
echo "tasks=$SLURM_NTASKS per node=$SLURM_TASKS_PER_NODE cpus=$SLURM_JOB_CPUS_PER_NODE"
