#!/bin/bash
# Columns have widths and sides, and a value that is cut ends in a plus.
id=$(sbatch -W --parsable -J a-rather-long-name -p short -c2 -t 10 --wrap true)
for _ in {1..20}; do # Accounting may lag.
  sacct -X -j "$id" -o JobName,Partition%-12,AllocCPUS,Timelimit,State%20,ExitCode >rows
  grep -q 'short.*COMPLETED' rows && break
  sleep 1
done
sed 's/$/$/' rows
