#!/bin/bash
# The default columns.
id=$(sbatch --parsable -H -J default-columns --wrap true)
squeue -j "$id" | sed "s/$(printf %18s "$id")/$(printf %18s '<id>')/
  s/$(printf %8.8s "$(id -un)") PD/  <user> PD/"
scancel "$id"
