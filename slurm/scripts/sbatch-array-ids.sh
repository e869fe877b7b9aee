#!/bin/bash
# Each element has a numeric id of its own, and the array's id is one of them.
id=$(sbatch -W --parsable -a 0-2 -o 'ids-%a' --wrap 'echo "$SLURM_JOB_ID $SLURM_ARRAY_JOB_ID"')
echo "distinct numbers: $(cut -d' ' -f1 ids-* | sort -u | grep -cE '^[0-9]+$')"
echo "in the array: $(cat ids-* | grep -c " $id$")"
echo "with the array's id: $(cat ids-* | grep -c "^$id ")"
