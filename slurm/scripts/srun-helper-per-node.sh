#!/bin/bash
# The steps by which MPI launchers start a helper on each node.
#SBATCH -n8 -C fast
report='echo "$SLURMD_NODENAME node=$SLURM_NODEID rank=$SLURM_PROCID"'
srun -N 2 -n 2 --input none sh -c "$report" | sort
srun --ntasks-per-node=1 --kill-on-bad-exit --mpi=none --nodes=1 --nodelist=n2 --ntasks=1 sh -c "$report"
