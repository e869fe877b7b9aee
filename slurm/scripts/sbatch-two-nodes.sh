#!/bin/bash
# The script of a job on two nodes runs once, on the first.
#SBATCH --nodes=2 --ntasks-per-node=2 --cpus-per-task=2
#SBATCH --constraint=fast
echo "on $SLURMD_NODENAME of $SLURM_JOB_NODELIST ($SLURM_NODELIST), $SLURM_JOB_NUM_NODES nodes"
echo "tasks=$SLURM_NTASKS,$SLURM_NPROCS per node=$SLURM_NTASKS_PER_NODE,$SLURM_TASKS_PER_NODE"
echo "cpus per task=$SLURM_CPUS_PER_TASK here=$SLURM_CPUS_ON_NODE per node=$SLURM_JOB_CPUS_PER_NODE"
