#!/bin/bash
# Quotes keep a comma inside an exported value.
sbatch -Q -W -o log --export=ALL,LIST='"x,y"',NEXT=z --wrap 'echo "LIST=$LIST NEXT=$NEXT"'
cat log
