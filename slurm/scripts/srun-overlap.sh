#!/bin/bash
# Steps with --overlap share one CPU.
#SBATCH -N1 -n1
meet='touch "$0"; for _ in $(seq 100); do [ -e "$1" ] && exec echo met; sleep 0.1; done'
srun --overlap sh -c "$meet" a b &
srun --overlap sh -c "$meet" b a &
wait
