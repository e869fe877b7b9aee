#!/bin/bash
# Patterns give each task or node a file of its own.
#SBATCH -N2 --ntasks-per-node=1 -J files
srun --unbuffered --output 'log.%j_%t.out' --error 'log.%x.%s.%n.err' \
  sh -c 'echo "out $SLURM_PROCID"; echo "err $SLURM_PROCID" >&2'
tail log.* | sed "s/log\.${SLURM_JOB_ID}_/log.<id>_/"
