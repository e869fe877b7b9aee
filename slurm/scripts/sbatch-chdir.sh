#!/bin/bash
# Output is relative to the folder of --chdir.
mkdir work
sbatch -Q -W -D work -o log --wrap 'echo "in $PWD, from $SLURM_SUBMIT_DIR"'
cat work/log
