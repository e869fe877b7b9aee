#!/bin/bash
# With --batch, a signal goes to the script.
#SBATCH -n1
trap 'echo "the script got USR1"; exit 0' USR1
scancel --batch --signal=SIGUSR1 "$SLURM_JOB_ID"
for _ in {1..100}; do sleep 0.1; done 2>/dev/null
exit 1
