#!/bin/bash
# A job does not start before its --begin.
submitted=$(date +%s)
sbatch -Q -W --begin=now+2 -o started --wrap 'date +%s'
(($(<started) >= submitted + 2)) && echo waited
