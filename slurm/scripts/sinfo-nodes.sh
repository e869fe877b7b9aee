#!/bin/bash
# Nodes that are alike share a row, unless -N is given.
sinfo -a -o '%P %G %l %c %m' | sort
sinfo -h -N -p main -o '%N %c %m %f %G'
