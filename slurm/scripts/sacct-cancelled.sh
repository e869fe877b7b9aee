#!/bin/bash
# A cancelled job names who cancelled it.
id=$(sbatch --parsable -H --wrap true)
scancel "$id"
for _ in {1..20}; do # Accounting may lag.
  sacct -nXP -j "$id" -o State,ExitCode,Elapsed,NodeList >rows
  grep -q CANCELLED rows && break
  sleep 1
done
sed "s/by $(id -u)|/by <uid>|/" rows
