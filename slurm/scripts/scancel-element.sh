#!/bin/bash
# One element of an array can be cancelled.
id=$(sbatch --parsable -H -a 10,20,30 --wrap true)
scancel "${id}_20"
squeue -h -r -j "$id" -o '%K %T' | sort
scancel "$id"
