#!/bin/bash
# Both streams go to one file, and --wait returns the script's exit code.
#SBATCH -J exit-code
echo out
echo err >&2
exit 42
