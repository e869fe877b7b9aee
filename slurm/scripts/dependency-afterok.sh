#!/bin/bash
# afterok waits for every job that it names.
slow='until [ -e go ]; do sleep 0.1; done; sleep 0.5'
one=$(sbatch --parsable --wrap 'echo one >>log')
two=$(sbatch --parsable --wrap "$slow; echo two >>log")
sbatch -Q -d "afterok:$one:$two" --wrap 'sort log >seen; touch ended'
touch go
for _ in {1..600}; do [[ -e ended ]] || sleep 0.1; done
cat seen
