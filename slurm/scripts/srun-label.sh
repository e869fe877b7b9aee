#!/bin/bash
# A label goes before each line of both streams.
#SBATCH -N1 -n2
srun --label sh -c 'echo one; echo two; echo three >&2' >out 2>err
sort out
sort err
