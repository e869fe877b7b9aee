#!/bin/bash
# A signal goes to the steps, and spares the script.
#SBATCH -n1
trap 'echo "the script got USR2"' USR2
srun sh -c 'trap "echo the task got USR2; exit 0" USR2; touch ready
  for _ in $(seq 100); do sleep 0.1; done 2>/dev/null' &
for _ in {1..300}; do [[ -e ready ]] || sleep 0.1; done
scancel "$SLURM_JOB_ID" --signal USR2
wait
