#!/bin/bash
# The letters of --format, with widths and a header.
id=$(sbatch --parsable -H -J formatted -p short -N2 -n2 -t 30 --mem=1G --comment=note --wrap true)
squeue -j "$id" -o '%j|%P|%T|%t|%D|%C|%l|%M|%m|%k|%N|%R|%6j|%.12j|%12j|'
scancel "$id"
