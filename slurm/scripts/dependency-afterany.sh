#!/bin/bash
# afterany waits for the end, even a bad one.
slow='until [ -e go ]; do sleep 0.1; done; sleep 0.5'
id=$(sbatch --parsable --wrap "$slow; echo work >>log; exit 1")
sbatch -Q --dependency="afterany:$id" --wrap 'echo clean-up >>log; touch ended'
touch go
for _ in {1..600}; do [[ -e ended ]] || sleep 0.1; done
cat log
