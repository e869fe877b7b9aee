#!/bin/bash
# Waiting elements share one row, unless -r is given.
id=$(sbatch --parsable -H -a 1-3,9%2 --wrap true)
{
  squeue --noheader -o '%i %t' -t all -j "$id"
  squeue -h -r -j "$id" -o '%i %F %K'
} | sed -E "s/^${id}_/<id>_/; s/ $id / <id> /"
scancel "$id"
