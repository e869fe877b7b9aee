#!/bin/bash
# Input, output and errors each have a file, which is emptied unless the job appends.
echo old | tee out >err
echo input >in
sbatch -Q -W -i in -o out -e err --wrap 'cat; echo first >&2'
sbatch -Q -W -o out -e err --open-mode=append --wrap 'cat; echo more; echo second >&2'
tail out err
