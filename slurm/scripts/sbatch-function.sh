#!/bin/bash
# A script from standard input gets exported functions and values of several lines.
# shellcheck disable=SC2317 # The job calls it.
module() { echo "loaded $2"; }
export -f module
export LINES_OF_TEXT=$'one\ntwo'
sbatch -W -o log <<'END'
#!/bin/bash
module load gcc
echo "$LINES_OF_TEXT"
END
cat log
