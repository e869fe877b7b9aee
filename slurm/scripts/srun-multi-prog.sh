#!/bin/bash
# A file gives each rank its program.
#SBATCH -N1 -n4
printf '%s\n' '# Roles' '0 echo leader' '1-2 echo helper %t offset %o' '* echo other' >roles
srun -l --multi-prog roles | sort
