#!/bin/bash
# Standard input can go to one rank.
#SBATCH -N1 -n2
echo hello | srun -l --input=1 bash -c 'read -r -t $((SLURM_PROCID ? 30 : 1)) line; echo "[$line]"' | sort
