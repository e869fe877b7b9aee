#!/bin/bash
# Ranks fill one node after another, or take turns.
#SBATCH -N2 --ntasks-per-node=2 -C fast
srun -l -m block printenv SLURMD_NODENAME | sort
srun -l -m cyclic printenv SLURMD_NODENAME | sort
