#!/bin/bash
# A list of nodes sets their number too.
#SBATCH --nodelist=n3,n1
echo "on $SLURMD_NODENAME of $SLURM_JOB_NODELIST, $SLURM_JOB_NUM_NODES nodes, tasks $SLURM_TASKS_PER_NODE"
