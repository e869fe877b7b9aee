#!/bin/bash
# A job gets all variables, some or none.
export A=a B=b
report='echo "A=${A-unset} B=${B-unset} C=${C-unset}"'
sbatch -Q -W -o 1 --export=ALL,B=new,C=c --wrap "$report"
sbatch -Q -W -o 2 --export=A,C=c --wrap "$report"
sbatch -Q -W -o 3 --export=NONE --wrap "$report"
cat 1 2 3
