#!/bin/bash
# A program that does not exist fails the step.
#SBATCH -n1
srun ./missing 2>err
echo "status $?"
grep -o 'missing: No such file or directory' err
