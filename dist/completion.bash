# shellcheck shell=bash disable=SC1090
# Completion for bash and zsh. Candor itself writes the script, so it fits whichever is on PATH.
source <(candor completion)
