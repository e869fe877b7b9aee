#!/bin/sh
# What an agent does for a task, done inside its pod by whatever sh the image has. Beyond the shell
# it needs only sleep. Process 1 is the pod's own, and no part of the task.
notes=/dev/shm/.candor

# Sets main, others, the shells among those and, for the signal with this number, handlers.
scan() {
  main='' others='' shells='' handlers=''
  for folder in /proc/[0-9]*; do
    pid=${folder#/proc/} state=Z parent='' caught=0 ignored=0
    case $pid in 1 | "$$") continue ;; esac
    while read -r key value _; do
      case $key in
        State:) state=$value ;;
        PPid:) parent=$value ;;
        SigIgn:) ignored=$((0x${value#????????} >> ($1 - 1) & 1)) ;;
        SigCgt:) caught=$((0x${value#????????} >> ($1 - 1) & 1)) ;;
      esac
    done 2>/dev/null <"$folder/status"
    [ "$state" != Z ] || continue
    [ "$caught" = 0 ] || handlers="$handlers $pid"
    # The runtime starts the task's first process, and later its steps.
    if [ "$parent" = 0 ] && [ "$pid" -lt "${main:-9999999}" ]; then
      others="$others $main" main=$pid
    else
      others="$others $pid"
    fi
    [ "$parent$ignored" != 01 ] || shells="$shells $pid"
  done
  others=${others# }
}

# The signal's number, and "main" or "all". Where some handle it, the rest are spared.
# shellcheck disable=SC2086 # These are lists.
signal() {
  scan "$1"
  [ "$2" != main ] || handlers=$main
  kill "-$1" ${handlers:-$main $others} 2>/dev/null
  return 0
}

clock() {
  read -r now _ </proc/uptime
  now=${now%.*}
}

# As for signal, and then the seconds to the time limit, which needs no second warning.
warn() {
  [ ! -e $notes-quiet ] || return 0
  clock
  echo $((now + $3 - 2)) >$notes-quiet
  signal "$1" "$2"
}

hush() {
  echo 0 >$notes-quiet
}

# Runs before the kubelet sends its SIGTERM, which reaches only the first process. For a job with a
# warning it takes the arguments of signal, and the seconds to wait.
# shellcheck disable=SC2086
stop() {
  clock
  read -r quiet 2>/dev/null <$notes-quiet
  if [ $# -gt 0 ] && [ "$now" -lt "${quiet:-$((now + 1))}" ]; then
    signal "$1" "$2"
    sleep "$3"
  fi
  scan 15
  [ -n "$others" ] || return 0
  # A step's interactive shell ignores SIGTERM.
  for pid in $shells; do
    [ "$pid" = "$main" ] || kill -HUP "$pid"
  done
  case "$handlers " in
    *" $main "*)
      kill -TERM $main $others
      # Once this returns, the kubelet would send a second one.
      while sleep 1; do :; done
      ;;
    *)
      # Its end would be the end of all, so the others have their grace first.
      kill -STOP $main
      kill -TERM $others
      kill -CONT $others
      while scan 15 && [ -n "$others" ]; do sleep 0.1; done
      kill -TERM $main
      kill -CONT $main
      ;;
  esac
}

# The first process of a shell's job, and what ends it with the shell's code.
hold() {
  until read -r code 2>/dev/null <$notes-code; do sleep 0.5; done
  exit "$code"
}

release() {
  echo "$1" >$notes-code
}

# For the process group of a step.
signal_step() {
  kill "-$1" "-$2" 2>/dev/null
  return 0
}

hang_up() {
  kill -HUP "-$1" 2>/dev/null && sleep 1 && kill -KILL "-$1" 2>/dev/null
  return 0
}

"$@"
