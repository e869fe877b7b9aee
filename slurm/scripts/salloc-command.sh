#!/bin/bash
# salloc runs its command where it was called, and steps on the nodes.
salloc -Q -N2 -C fast -J held sh -c '
  echo "$SLURM_JOB_NAME has $SLURM_JOB_NODELIST, and runs on ${SLURMD_NODENAME-no node}"
  srun -l printenv SLURMD_NODENAME | sort
  exit 4'
