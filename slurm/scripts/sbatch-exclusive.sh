#!/bin/bash
# An exclusive job has every CPU of its node.
#SBATCH --nodes=1 --ntasks=1 --exclusive --mem=0 --exclude=n[1-2]
echo "$SLURMD_NODENAME: cpus=$SLURM_CPUS_ON_NODE,$SLURM_JOB_CPUS_PER_NODE tasks=$SLURM_NTASKS"
