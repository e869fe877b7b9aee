#!/bin/bash
# A step cannot be larger than its job.
#SBATCH -N1 -n2
srun -n3 true 2>&1 | sed "s/job $SLURM_JOB_ID/job <id>/"
echo "status ${PIPESTATUS[0]}"
srun -N2 true
