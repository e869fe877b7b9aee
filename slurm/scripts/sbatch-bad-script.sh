#!/bin/bash
# Errors in the script.
echo true >job
sbatch job
echo "status $?"
sbatch missing
echo "status $?"
sbatch </dev/null
