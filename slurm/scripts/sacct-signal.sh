#!/bin/bash
# A signal is the second part of the exit code.
id=$(sbatch -W --parsable --wrap 'kill -KILL $$')
for _ in {1..20}; do # Accounting may lag.
  sacct -X -n -j "$id" --format JobIDRaw,State,ExitCode -p --delimiter ';' >rows
  grep -q :9 rows && break
  sleep 1
done
sed "s/^$id/<id>/" rows
