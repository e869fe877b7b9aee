#!/bin/bash
# An unknown job has no rows, and is no error.
sacct -P -j 9999999 -o jobid,state,exitcode,end,nodelist
