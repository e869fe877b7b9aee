#!/bin/bash
# CPUs and memory can be asked for by GPU.
#SBATCH --nodes=1 --gpus-per-node=2 --cpus-per-gpu=2 --mem-per-gpu=500M
echo "gpus=$SLURM_GPUS_PER_NODE devices=$CUDA_VISIBLE_DEVICES"
echo "cpus=$SLURM_CPUS_ON_NODE per gpu=$SLURM_CPUS_PER_GPU memory per gpu=$SLURM_MEM_PER_GPU"
