#!/bin/bash
# A job with no requests gets one CPU on one node, and is named after its script.
#SBATCH --time=5
echo "name=$SLURM_JOB_NAME partition=$SLURM_JOB_PARTITION cluster=$SLURM_CLUSTER_NAME"
echo "nodes=$SLURM_JOB_NUM_NODES,$SLURM_NNODES cpus=$SLURM_CPUS_ON_NODE,$SLURM_JOB_CPUS_PER_NODE"
echo "tasks=${SLURM_NTASKS-unset} per node=$SLURM_TASKS_PER_NODE cpus each=${SLURM_CPUS_PER_TASK-unset}"
echo "rank=$SLURM_PROCID local=$SLURM_LOCALID node=$SLURM_NODEID"
echo "array=${SLURM_ARRAY_TASK_ID-unset} restarts=${SLURM_RESTART_COUNT-unset} step=${SLURM_STEP_ID-unset}"
echo "submitted in $SLURM_SUBMIT_DIR, runs in $PWD"
[[ $SLURM_JOB_ID =~ ^[0-9]+$ && $SLURM_JOBID == "$SLURM_JOB_ID" ]] && echo "the id is a number"
[[ $SLURM_JOB_NODELIST == "$SLURMD_NODENAME" ]] && echo "the list is this node"
