#!/bin/bash
# Words after the script are its arguments, even those that look like options.
printf '%s\n' '#!/bin/sh' 'printf "[%s]\n" "$@" "$SLURM_JOB_NAME"' >job
sbatch -Q -W -o log job 'two words' '' -J other '$HOME'
cat log
