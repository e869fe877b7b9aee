#!/bin/bash
# Outside a job, srun makes one, and connects its streams and exit code.
echo input | srun -Q -N2 -C fast -l sh -c 'echo "$SLURM_JOB_NAME on $SLURMD_NODENAME read $(cat)"' | sort
srun -Q -w n3 sh -c 'exit 5'
