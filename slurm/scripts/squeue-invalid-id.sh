#!/bin/bash
# An unknown id is an error, and an unknown name is not.
squeue -h -j 9999999
echo "status $?"
squeue -h -n no-such-name
