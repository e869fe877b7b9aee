#!/bin/bash
# Jobs can be cancelled by name.
sbatch -Q -H -J "doomed-$$" --wrap true
id=$(sbatch --parsable -H -J "spared-$$" --wrap true)
scancel --name "doomed-$$"
squeue -h -t all -n "doomed-$$,spared-$$" -o '%j %T' | sed "s/-$$//" | sort
scancel "$id"
