#!/bin/bash
# Memory is reported in MiB, whatever unit the request has.
#SBATCH --mem=1GB
echo "per node=$SLURM_MEM_PER_NODE per cpu=${SLURM_MEM_PER_CPU-unset}"
