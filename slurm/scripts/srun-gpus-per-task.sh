#!/bin/bash
# With --gpus-per-task, each task sees only its own GPU.
#SBATCH -N1 -n2 --gpus-per-task=1
echo "script: $CUDA_VISIBLE_DEVICES"
srun -l printenv CUDA_VISIBLE_DEVICES | sort
