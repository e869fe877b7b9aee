#!/bin/bash
# A job and its batch step, with a header.
id=$(sbatch -W --parsable -J parsable -w n3 --wrap 'exit 3')
for _ in {1..20}; do # Accounting may lag.
  sacct -o JobID,JobName,State,ExitCode,NodeList --parsable2 -j "$id" >rows
  [[ $(grep -c FAILED rows) == 2 ]] && grep -q parsable rows && break
  sleep 1
done
sed "s/^$id/<id>/" rows
