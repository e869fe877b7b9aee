#!/bin/bash
# Memory by CPU is reported by CPU.
#SBATCH --cpus-per-task 2 --mem-per-cpu 204800K
echo "per node=${SLURM_MEM_PER_NODE-unset} per cpu=$SLURM_MEM_PER_CPU cpus=$SLURM_CPUS_ON_NODE"
