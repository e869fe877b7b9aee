#!/bin/bash
# Patterns in the name of the output file.
id=$(sbatch -W --parsable -J patterns -a 7 -o 'log.%x.%A.%a.%3a.%u.%%' --wrap true)
echo log.* | sed "s/\.$id\./.<id>./; s/\.$(id -un)\./.<user>./"
