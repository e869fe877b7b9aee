#!/bin/bash
# Steps with --exact run side by side, each on its part of the job.
#SBATCH -N1 -n2 --mem-per-cpu=100
meet='touch "$0"; for _ in $(seq 100); do [ -e "$1" ] && exec echo met; sleep 0.1; done'
srun --exact -n1 sh -c "$meet" a b &
srun --exact -n1 sh -c "$meet" b a &
wait
