#!/bin/bash
# A step can share the job's CPUs among fewer tasks.
#SBATCH -N1 -n4
srun -n2 -c2 sh -c 'echo "rank $SLURM_PROCID has $SLURM_CPUS_PER_TASK"' | sort
