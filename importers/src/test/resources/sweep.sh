#!/bin/sh
#SBATCH --job-name="été sweep"  # shows in the file's name
#SBATCH -p short -c2
#SBATCH --mem-per-cpu=1500
#SBATCH --time 1-12
#SBATCH --array=1-5:2,10%2
#SBATCH --output=logs/%x-%A_%3a.txt
#SBATCH --mail-type=END

echo "$SLURM_JOB_ID: $SLURM_ARRAY_TASK_ID of $SLURM_ARRAY_TASK_COUNT, $SLURM_CPUS_PER_TASK cores, $*"
echo "to stderr" >&2
