# shellcheck shell=sh disable=SC2154
# What ./candor, an archive's bin/candor and bench/run share: finding a JDK, building, and running
# a command in a warm JVM or in a new one. Those that build set "root" to the checkout, and "built" to
# the file that is written last.

vacant=

fail() {
  printf 'candor: %s\n' "$1" >&2
  exit 1
}

# Reads the JDK's release file, which is far quicker than asking its JVM.
usable() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
  while IFS='=' read -r key value || [ -n "$key" ]; do
    if [ "$key" = JAVA_VERSION ]; then
      value=${value#\"}
      [ "${value%%[!0-9]*}" -ge 25 ] 2>/dev/null
      return
    fi
  done <"$1/release"
  return 1
}

# Sets "jdk", and a locale for it.
prepare() {
  # Java cannot even start there.
  [ -n "$(pwd -P 2>/dev/null)" ] || fail "the current folder has been deleted; go to another."
  # In another locale, or one that is not installed, Java would change the bytes of arguments.
  [ "$(locale charmap 2>&1)" = UTF-8 ] || export LC_ALL=C.UTF-8
  on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || on_path=
  for jdk in "${JAVA_HOME:-}" "${on_path%/bin/java}" \
    /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* /usr/local/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    "${HOME:-}"/.asdf/installs/java/* "${HOME:-}"/.local/share/mise/installs/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if [ -n "$jdk" ] && usable "$jdk"; then
      return
    fi
  done
  fail "no JDK 25 or later was found; install one, or point JAVA_HOME at it."
}

# Whether a source is newer than the build. The arguments are tests of find that narrow the sources.
stale() {
  [ ! -f "$built" ] ||
    [ -n "$(cd "$root" && find pom.xml ./*/pom.xml ./*/src/main "$@" -newer "$built" -print -quit)" ]
}

# The arguments are Maven's.
build() {
  command -v mvn >/dev/null ||
    fail "Candor must be built first, which needs Maven 3.8 or later; install it so that mvn is on PATH."
  began=$root/cli/target/build-began
  { mkdir -p "${began%/*}" && touch "$began" && rm -f "$built"; } 2>/dev/null ||
    fail "Candor must be built first, but $root is not writable; run ./candor once as its owner."
  echo "Building Candor, as its sources are newer than the build..." >&2
  if ! log=$(cd "$root" && JAVA_HOME=$jdk MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" \
    mvn --batch-mode --quiet -Dmaven.test.skip=true "$@" 2>&1 </dev/null); then
    rm -f "$built"
    printf '%s\n' "$log" >&2
    fail "the build failed; Maven's output is above."
  fi
  # A file that was saved during the build counts as newer than it.
  touch -r "$began" "$built"
}

# Prints the width of the terminal on stdin. Java cannot ask that of one stream.
columns() {
  size=$(stty size 2>/dev/null) || size=
  case ${size#* } in
    '' | 0) echo 100 ;;
    *) echo "${size#* }" ;;
  esac
}

# Sets "reads" and "writes" to whether a step may take the terminal, and "stdout" and "stderr" to widths.
find_terminals() {
  stdout=0
  stderr=0
  if [ -t 1 ]; then
    { stdout=$(columns <&9); } 9<&1
  fi
  if [ -t 2 ]; then
    stderr=$(columns <&2)
  fi

  # A step takes the terminal only if no stream is redirected.
  reads=false
  writes=false
  [ ! -t 0 ] || reads=true
  [ ! -t 1 ] || [ ! -t 2 ] || writes=true
}

# Whether this command is any business of a warm JVM's. Most only ask a server. The last three may
# hold an agent, and a warm JVM leaves their cgroup to them.
concerns_warm() {
  case ${CANDOR_WARM_SECONDS:-} in
    *[!0-9]* | ??????????*)
      fail "CANDOR_WARM_SECONDS is not a number of seconds; write it like 180, or 0 for no warm JVM."
      ;;
  esac
  # What stayed behind in a job would count against it, and keep it from ending.
  [ -z "${CANDOR_JOB:-}${SLURM_JOB_ID:-}" ] || return 1
  case ${1:-}/${2:-} in
    submit/* | jobs/* | status/* | why/* | update/* | logs/* | cancel/* | signal/* | requeue/* | \
      retry/* | hold/* | release/* | nodes/* | drain/* | resume/* | queues/* | preemptions/* | usage/* | \
      waste/* | whoami/* | slurm/sbatch | slurm/squeue | slurm/sacct | slurm/scancel | slurm/scontrol | \
      slurm/sinfo | slurm/sacctmgr | slurm/sshare) ;;
    agent/* | up/* | run/*) return 0 ;;
    *) return 1 ;;
  esac
  [ "${CANDOR_WARM_SECONDS:-1}" -gt 0 ] || return 1
  # Options need a JVM of their own, and a closed stream cannot be relayed.
  [ -z "${CANDOR_JAVA_OPTS:-}${JAVA_TOOL_OPTIONS:-}${JDK_JAVA_OPTIONS:-}${_JAVA_OPTIONS:-}" ] &&
    [ -e /proc/$$/fd/0 ] && [ -e /proc/$$/fd/1 ] && [ -e /proc/$$/fd/2 ]
}

# Sets "doors" to this account's folder of warm JVMs, or fails if another has taken its name.
# shellcheck disable=SC3067 # Linux's shells have -O.
find_doors() {
  while read -r key value _ && [ "$key" != Uid: ]; do :; done 2>/dev/null </proc/$$/status || return 1
  doors=/tmp/candor-warm-$value
  case ${XDG_RUNTIME_DIR:-} in
    /*) [ ! -O "$XDG_RUNTIME_DIR" ] || doors=$XDG_RUNTIME_DIR/candor-warm-$value ;;
  esac
  [ ! -L "$doors" ] && { [ -O "$doors" ] || [ ! -e "$doors" ]; }
}

# Exits, if a warm JVM has run the command. Else nothing has been done, and "vacant" is the door at
# which one should start, if any. cli.warm.Conversation has the other side of this conversation.
# shellcheck disable=SC3067,SC2094 # A FIFO opens without waiting while it is also open both ways.
ask_warm() {
  concerns_warm "$@" && find_doors || return 0
  case $1 in
    agent | up | run) ;;
    *) [ -e "$doors" ] || vacant=$doors/1 ;;
  esac
  # Until the folder is ours, another account could make it, and answer in the JVM's place.
  [ -O "$doors" ] && [ ! -L "$doors" ] || return 0
  find_terminals
  trap '' PIPE
  for door in "$doors/1" "$doors/2" "$doors/3" "$doors/4"; do
    answer=dead
    if [ -p "$door" ] && [ -O "$door" ]; then
      knock "$#" 4<>"$door" 3>"$door" 4<&- || true
    fi
    case $answer in
      dead) vacant=${vacant:-$door} ;;
      other) ;;
      *)
        vacant=
        break
        ;;
    esac
  done
  trap - PIPE
  case $1 in
    agent | up | run) vacant= ;;
  esac
}

# The door is on 3, and the argument is the number of the user's.
# shellcheck disable=SC2094 # Likewise.
knock() {
  [ -p /proc/$$/fd/3 ] && echo 2>/dev/null >&3 || return
  answer=no
  mkfifo -m 600 "$doors/$$.down" "$doors/$$.up" 2>/dev/null || return
  converse "$1" 7<>"$doors/$$.down" 5<"$doors/$$.down" 4<>"$doors/$$.up" 6>"$doors/$$.up" 4<&-
}

# The JVM speaks on 5, and listens on 6.
converse() {
  # A read has no time limit here, but it ends with the last writer.
  sleep 5 >&7 2>&7 3>&- 5<&- 6>&- &
  exec 7>&-
  if echo "$$ $1 $reads $stdout $stderr" 2>/dev/null >&3; then
    read -r answer <&5 || answer=late
  else
    answer=dead
  fi
  { [ "$answer" = late ] || kill -s KILL $!; wait $!; } 2>/dev/null
  case $answer in
    yes) relay ;;
    # It ends once it finds its door gone, and the next command starts another.
    late) rm -f "$door" "$doors/$$.down" "$doors/$$.up" ;;
    dead) rm -f "$doors/$$.down" "$doors/$$.up" ;;
  esac
}

# Reads and writes for the JVM, since only this process has the streams as the caller opened them.
# From the first line on, the command may take effect, so it is never run another way.
relay() {
  reply=
  while echo "$reply" 2>/dev/null >&6 && await_order; do
    reply=
    case $order in
      out\ *) put "${order#* }" 7>&1 ;;
      err\ *) put "${order#* }" 7>&2 ;;
      in)
        reply=$(
          exec 2>/dev/null 3>&- 5<&- 6>&-
          { dd bs=65536 count=1 || exit; echo; } | base64 -w 0
        )
        ;;
      exit\ *) exit "${order#* }" ;;
    esac
  done
  fail "the warm JVM ended amid this command, which may have taken effect; look before you repeat it."
}

# The codes are a JVM's. While it reads or writes for the caller, a shell would put a trap off.
await_order() {
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 143' TERM
  IFS= read -r order <&5 || return
  trap - HUP INT TERM
}

# Writes to 7 a text with printf's escapes, or so many bytes from the JVM. It ends as Java's commands do.
put() {
  case $1 in
    text\ *)
      ! printf %b "${1#* }" 2>/dev/null >&7 || return 0
      # A shell does not say why.
      cause=$(echo | LC_ALL=C cat 2>&1 >&7)
      ;;
    *) ! cause=$(LC_ALL=C exec head -c "${1#* }" 2>&1 <&5 >&7 6>&-) || return 0 ;;
  esac
  case $cause in
    *'Broken pipe'*) exit 141 ;;
    *) fail "cannot write the output: ${cause##*: }" ;;
  esac
}

# Sets "tuning" to the options of the JVM that suit this command.
tune() {
  # The whole JIT pays only in long computations, and for a server with cores to spare for it. On two
  # cores its compiler threads make short tasks two to three times slower.
  quick="-XX:TieredStopAtLevel=1"
  # The quick compiler is cheap to call early, which spares a third of a daemon's first burst of work.
  eager="$quick -XX:CompileThresholdScaling=0.02"
  # A daemon's heap starts small, and what the JIT has borrowed from malloc goes back.
  frugal="-Xms16m -XX:TrimNativeHeapInterval=2000"
  # With a deep backlog, the serial collector would halt scheduling for half a second. G1 also
  # shrinks a heap that has been idle for five minutes.
  growing="-XX:+UseG1GC -XX:G1PeriodicGCInterval=300000"
  case $1 in
    simulate | replay)
      # Pauses do not matter here. A large young generation copies running tasks less often. Hot code
      # is compiled sooner with less inlining, and if it is profiled even while the JIT is behind.
      tuning="-XX:+UseParallelGC -XX:InitialRAMPercentage=10 -XX:NewRatio=1 -XX:MaxNewSize=512m"
      tuning="$tuning -XX:MaxTenuringThreshold=1 -XX:FreqInlineSize=80 -XX:InlineSmallCode=600"
      tuning="$tuning -XX:Tier3DelayOn=1000 -XX:-UsePerfData"
      if grep -qsF '[madvise]' /sys/kernel/mm/transparent_hugepage/enabled; then
        tuning="$tuning -XX:+UseTransparentHugePages"
      fi
      ;;
    server | router)
      [ "$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)" -le 2 ] || eager=
      tuning="$eager $frugal $growing"
      ;;
    up) tuning="$eager $frugal $growing" ;;
    agent)
      # The JDK's classes stay at their own address, where the keeper shares their pages.
      tuning="$eager $frugal -Xms8m -Xmn3m -XX:+UseSerialGC -XX:-UsePerfData"
      tuning="$tuning -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0"
      ;;
    # An srun counts against its job's memory, and a vouch runs on every machine.
    slurm | vouch) tuning="$quick -XX:+UseSerialGC -XX:-UsePerfData -Xms8m -Xmn4m" ;;
    *) tuning="$quick -XX:+UseSerialGC -XX:-UsePerfData" ;;
  esac
}

# Whether a folder is this account's, or else the one that it would be made in. Under sudo, HOME may
# be another's, whose files must neither steer root's JVM nor become root's.
# shellcheck disable=SC3067 # Linux's shells have -O.
owned() {
  case $1 in
    /*) [ -O "$1" ] || { [ ! -e "$1" ] && owned "${1%/*}"; } ;;
    *) false ;;
  esac
}

# Sets "cache" to a folder inside "caches", or fails if this account has none. An installation's own
# serves everyone; where there is none and we cannot make one, the user's is next.
find_cache() {
  # A JVM would run old code from a stale cache, so a cache is named after the build and the JDK.
  name=$(stat -L -c '%n %i %s %y' "$jar" "$jdk/lib/modules" 2>/dev/null | cksum)
  caches=$home/cache
  cache=$caches/${name%% *}
  if [ -d "$cache/commands" ] || { owned "$caches" && [ -w "$home" ]; }; then
    return
  fi
  caches=${XDG_CACHE_HOME:-${HOME:-none}/.cache}/candor
  cache=$caches/${name%% *}
  owned "$caches"
}

# Makes the cache in the background. Whoever trains holds the lock on the folder of caches, and
# nothing else of ours.
# shellcheck disable=SC2094 # The folder is opened only for its lock.
train() {
  mkdir -p "$caches" && (
    flock -n 9 && [ ! -d "$cache/commands" ] && mkdir -p "$cache" && cd "$cache" || exit
    {
      find "$caches" -mindepth 1 -maxdepth 1 ! -name '*[!0-9]*' ! -name "${cache##*/}" \
        ! -newer "$jar" -exec rm -rf {} +
      exec nice -n 19 env -i LC_ALL=C.UTF-8 "$jdk/bin/java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
        -XX:-UsePerfData -cp "$home/lib/*" dev.candor.cli.training.Training "$home/lib" "$cache"
    } </dev/null >log 2>&1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- &
  ) 9<"$caches"
}

# Starts a warm JVM at the vacant door, for later commands. The arguments give it its classes.
start_warm() {
  "$root/libexec/candor-warm" "$vacant" "$jdk/bin/java" -XX:TieredStopAtLevel=1 \
    -XX:CompileThresholdScaling=0.1 -XX:+UseSerialGC -XX:-UsePerfData -Xms16m -Xmn8m -XX:-ShrinkHeapInSteps \
    -XX:TrimNativeHeapInterval=10000 -XX:-MaxFDLimit -XX:+UseCompactObjectHeaders \
    --enable-native-access=ALL-UNNAMED -Dcandor.environ=/dev/fd/8 -Dcandor.libexec="$root/libexec" \
    "$@" dev.candor.cli.warm.WarmJvm "$vacant" "$bin/candor" "$jar" </dev/null >/dev/null 2>&1 || true
}

# Becomes the JVM. The first two arguments are the folders that hold lib/ and the command, and the
# rest are the user's.
launch() {
  home=$1
  bin=$2
  jar=$home/lib/candor-cli.jar
  shift 2

  # Java would take the first file that it opens for its stdin.
  { true 3<&0; } 2>/dev/null || exec </dev/null

  find_terminals
  tune "${1:-}"
  case ${1:-} in
    submit | run | shell | retry | rsh) submits=yes ;;
    slurm)
      submits=yes
      # srun passes SIGUSR2 on, which the JVM would keep for itself.
      export _JAVA_SR_SIGNUM=40
      # In a script, these are meant for its own programs, which still get them.
      unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
      case ${2:-} in
        srun | slurmstepd)
          # A script may have limited its address space.
          export MALLOC_ARENA_MAX=1
          tuning="$tuning -Xmx512m -XX:CompressedClassSpaceSize=64m -XX:ReservedCodeCacheSize=32m"
          ;;
      esac
      ;;
    *) submits= ;;
  esac

  find_cache || cache=
  case ${1:-} in
    '' | -* | *[!a-z]*) trained=$cache/commands/help ;;
    *) trained=$cache/commands/$1 ;;
  esac
  case ${1:-}/${2:-}/${CANDOR_BATCH_CPUS:-} in
    slurm/srun/ | slurm/srun/*,*) ;;
    # In a job of one node, a step needs no server.
    slurm/srun/*) trained=$cache/commands/srun-alone ;;
  esac
  if [ -n "$cache" ] && [ -f "$trained" ]; then
    [ -z "$vacant" ] || start_warm "@$trained"
    set -- "@$trained" dev.candor.cli.Main "$@"
  else
    case ${1:-} in
      # An agent can take over its cgroup only if it is alone in it. The last two may be inside a job.
      agent | up | run | slurm | rsh) ;;
      *) [ -z "$cache" ] || [ -d "$cache/commands" ] || train 2>/dev/null || true ;;
    esac
    [ -z "$vacant" ] || start_warm -cp "$home/lib/*"
    set -- -cp "$home/lib/*" dev.candor.cli.Main "$@"
  fi

  if [ -n "$submits" ]; then
    # A job gets the variables that this script was given, and the limits as they are now. This shell
    # has dropped exported functions, and Java would raise its limit on open files.
    unset environ
    environ=$(base64 2>/dev/null </proc/$$/environ) || environ=
    exec 8<<EOF
$environ
EOF
    tuning="$tuning -XX:-MaxFDLimit -Dcandor.environ=/dev/fd/8"
  fi

  # A cache that does not suit the user's own options is passed over in silence.
  # shellcheck disable=SC2086 # Both hold several options.
  exec "$jdk/bin/java" $tuning -XX:+UseCompactObjectHeaders --enable-native-access=ALL-UNNAMED \
    -Xlog:disable '-Xlog:all=warning,aot*=off,cds*=off:stderr' \
    -Dcandor.stdin.terminal="$reads" -Dcandor.output.terminal="$writes" -Dcandor.bin="$bin" \
    -Dcandor.libexec="$root/libexec" \
    -Dcandor.stdout.columns="$stdout" -Dcandor.stderr.columns="$stderr" ${CANDOR_JAVA_OPTS:-} "$@"
}
