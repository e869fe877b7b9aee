#!/bin/bash
# With --gpus-per-node, each task sees all the GPUs of its node.
#SBATCH -N2 --ntasks-per-node=2 --gpus-per-node=2
srun -l printenv CUDA_VISIBLE_DEVICES | sort
