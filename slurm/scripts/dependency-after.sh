#!/bin/bash
# after waits only for the start.
id=$(sbatch --parsable --wrap 'for _ in $(seq 600); do [ -e second ] && exec touch met; sleep 0.1; done')
sbatch -Q -d "after:$id" --wrap 'touch second'
for _ in {1..600}; do [[ -e met ]] || sleep 0.1; done
ls met
