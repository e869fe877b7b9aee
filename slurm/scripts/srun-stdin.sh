#!/bin/bash
# Every task gets all of standard input, or with --input=none, nothing.
#SBATCH -N2 --ntasks-per-node=1
printf 'a\nb\n' | srun -l wc -l | sort
srun -l --input=none wc -l <<<ignored | sort
