#!/bin/bash
# Directives take quotes and comments, the last one wins, and a command ends them.
#SBATCH --job-name=first

##SBATCH --ntasks=4
# SBATCH --ntasks=3
#SBATCH --job-name="two words" # --ntasks=2
echo "name=$SLURM_JOB_NAME tasks=${SLURM_NTASKS-unset} partition=$SLURM_JOB_PARTITION"
#SBATCH --partition=short
