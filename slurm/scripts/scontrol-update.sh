#!/bin/bash
# A waiting job can be held, and given another time limit.
id=$(sbatch --parsable --begin=now+1hour -t 30 --wrap true)
scontrol uhold "$id"
scontrol update JobId="$id" TimeLimit=10
squeue -h -j "$id" -o '%T %r %l'
scancel "$id"
