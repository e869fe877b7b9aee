#!/bin/bash
# Requests that the cluster refuses.
sbatch -p nowhere --wrap true
echo "status $?"
sbatch -d sometime:1 --wrap true
echo "status $?"
sbatch --mem=1T --wrap true
