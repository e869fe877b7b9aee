#!/bin/bash
# A step gets the variables of the script, as --export changes them.
#SBATCH -n1
export A=a B=b
report='echo "A=${A-unset} B=${B-unset} C=${C-unset}"'
srun --export=ALL,C=c /bin/sh -c "$report"
srun --export=A /bin/sh -c "$report"
srun --export=NONE /bin/sh -c "$report"
