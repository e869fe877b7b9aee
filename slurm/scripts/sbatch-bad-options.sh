#!/bin/bash
# Errors in options.
sbatch --no-such-option --wrap true
echo "status $?"
sbatch --time=soon --wrap true
echo "status $?"
sbatch --mem=lots --wrap true
