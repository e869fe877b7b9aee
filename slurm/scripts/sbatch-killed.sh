#!/bin/bash
# What --wait returns for a script that dies of a signal.
#SBATCH -J killed
echo before
kill -KILL $$
echo after
