#!/bin/bash
# With --kill-on-bad-exit, one failure ends the other tasks.
#SBATCH -N1 -n2
srun --kill-on-bad-exit sh -c '[ "$SLURM_PROCID" = 0 ] && exit 3
  for _ in $(seq 100); do sleep 0.1; done; echo survived' 2>/dev/null || echo failed
