#!/bin/bash
# An ended job is shown only when its state is asked for.
sbatch -Q -W -J "ended-$$" --wrap 'exit 1'
echo "by default: $(squeue --noheader --name "ended-$$" --format=%T)"
squeue --format='%t|%T' --states=all --noheader --name "ended-$$"
