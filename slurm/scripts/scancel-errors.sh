#!/bin/bash
# Cancelling nothing, a word or an unknown job.
scancel
echo "status $?"
scancel word
echo "status $?"
scancel 9999999
