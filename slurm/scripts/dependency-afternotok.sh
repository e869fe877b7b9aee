#!/bin/bash
# A failure starts the job that has afternotok, and cancels the one that has afterok.
id=$(sbatch --parsable --wrap 'until [ -e go ]; do sleep 0.1; done; exit 1')
next=$(sbatch --parsable -d "afterok:$id" --wrap 'echo next >>log')
touch go
sbatch -Q -W -d "afternotok:$id,afterany:$next" --wrap 'echo rescue >>log'
cat log
squeue -h -t all -j "$next" -o %T
