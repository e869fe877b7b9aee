#!/bin/bash
# A step waits until the job has a free CPU for it.
#SBATCH -N1 -n1
alone='mkdir turn && sleep 0.5 && rmdir turn && echo "ran alone"'
srun -Q --exclusive -n1 sh -c "$alone" &
srun -Q --exclusive -n1 sh -c "$alone" &
wait
