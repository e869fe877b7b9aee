#!/bin/bash
# A running job finds itself in the queue.
#SBATCH -N2 -C fast -J running
squeue -h -j "$SLURM_JOB_ID" -o '%T %B %N %R %r %D'
