#!/bin/bash
# A step starts in the script's current folder, or in that of --chdir.
#SBATCH -n1
mkdir one two
cd one || exit
srun pwd
srun --chdir="$SLURM_SUBMIT_DIR/two" pwd
