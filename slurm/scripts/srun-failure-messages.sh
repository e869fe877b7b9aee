#!/bin/bash
# What srun says of a task that fails or is killed.
#SBATCH -n1 -w n3
srun sh -c 'exit 3'
echo "status $?"
srun sh -c 'kill -TERM $$' 2>err
echo "status $?"
grep 'task 0' err
