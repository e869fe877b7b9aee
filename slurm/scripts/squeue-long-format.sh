#!/bin/bash
# The fields of --Format are 20 wide, unless they have a width or a suffix.
id=$(sbatch --parsable -H -J long-format -t 1-2:3:0 --wrap true)
squeue -j "$id" -O StateCompact,Reason,Name:6,NumCPUs:.6
squeue -h --me -t all --noconvert -j "$id" -O 'Name:|,Partition:|,TimeLimit:|,TimeUsed:|,NumNodes:|'
scancel -Q "$id"
