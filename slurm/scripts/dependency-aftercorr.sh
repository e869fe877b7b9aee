#!/bin/bash
# aftercorr makes each element wait only for the one with its index.
id=$(sbatch --parsable -a 1-2 --wrap '
  [ "$SLURM_ARRAY_TASK_ID" = 2 ] || until [ -e done-2 ]; do sleep 0.1; done
  echo "first $SLURM_ARRAY_TASK_ID" >>log')
sbatch -Q -W -a 1-2 -d "aftercorr:$id" --wrap '
  echo "second $SLURM_ARRAY_TASK_ID" >>log; touch "done-$SLURM_ARRAY_TASK_ID"'
cat log
