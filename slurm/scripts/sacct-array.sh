#!/bin/bash
# Each element has a row, which can be found by name.
id=$(sbatch -W --parsable -J "rows-$$" -a 0,2 --wrap 'exit "$SLURM_ARRAY_TASK_ID"')
for _ in {1..20}; do # Accounting may lag.
  sacct -X --parsable2 --clusters all --noheader --format=JobID,State,ExitCode \
    --starttime "$(date -d '2 days ago' +%FT%H:00)" --endtime now --name "rows-$$" >rows
  grep -q COMPLETED rows && grep -q FAILED rows && break
  sleep 1
done
sed "s/^$id/<id>/" rows | sort
