#!/bin/bash
# Partitions, with a star on the default one.
sinfo -o %P
sinfo -h -o '%R %a %l %D %N'
