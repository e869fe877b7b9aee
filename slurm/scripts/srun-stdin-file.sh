#!/bin/bash
# Every task reads the whole file of --input.
#SBATCH -N1 -n2
printf 'one\ntwo\n' >in
srun -l --input=in cat | sort
