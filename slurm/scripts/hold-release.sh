#!/bin/bash
# A held job waits until it is released.
id=$(sbatch --parsable --hold --wrap 'touch ran')
squeue -h -j "$id" -o '%T %r'
scontrol release "$id"
for _ in {1..600}; do [[ -e ran ]] || sleep 0.1; done
ls ran
