#!/bin/bash
# A step lets its other tasks finish, and returns the highest exit code.
#SBATCH -N1 -n3
srun sh -c 'case $SLURM_PROCID in 0) exit 3 ;; 1) exit 7 ;; esac; sleep 0.5; echo finished' 2>/dev/null
