#!/bin/bash
# singleton waits for earlier jobs of the same name.
slow='until [ -e go ]; do sleep 0.1; done; sleep 0.5'
sbatch -Q -J "single-$$" --wrap "$slow; echo first >>log"
sbatch -Q -J "single-$$" -d singleton --wrap 'echo second >>log; touch ended'
touch go
for _ in {1..600}; do [[ -e ended ]] || sleep 0.1; done
cat log
