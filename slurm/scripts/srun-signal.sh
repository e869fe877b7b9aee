#!/bin/bash
# A signal to srun reaches every task.
#SBATCH -N1 -n2
srun sh -c 'trap "echo got USR1; exit 0" USR1; touch "ready-$SLURM_PROCID"
  for _ in $(seq 100); do sleep 0.1; done 2>/dev/null' &
for _ in {1..300}; do [[ -e ready-0 && -e ready-1 ]] || sleep 0.1; done
kill -USR1 $!
wait $!
