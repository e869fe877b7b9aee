#!/bin/bash
# Cancelling sends SIGTERM to a running script.
id=$(sbatch --parsable --wrap 'trap "touch terminated; exit" TERM; touch ready
  for _ in $(seq 600); do sleep 0.1; done')
for _ in {1..600}; do [[ -e ready ]] || sleep 0.1; done
scancel "$id"
for _ in {1..100}; do [[ -e terminated ]] || sleep 0.1; done
ls terminated
