#!/bin/bash
# GPUs can be asked for by type.
#SBATCH --gres=gpu:a100:2
echo "devices=$CUDA_VISIBLE_DEVICES job=$SLURM_JOB_GPUS here=$SLURM_GPUS_ON_NODE"
