#!/bin/bash
# A job can submit another, which outlives it.
printf '%s\n' '#!/bin/sh' 'echo "$SLURM_JOB_NAME" >part; mv part name' >child
sbatch -Q -W -J parent --wrap 'sbatch -J child -d "afterok:$SLURM_JOB_ID" child >said'
for _ in {1..600}; do [[ -e name ]] || sleep 0.1; done
cat said name
