# shellcheck shell=sh disable=SC2154
# What ./candor, an archive's bin/candor and bench/run share: finding a JDK, building, and starting
# the JVM. Those that build set "root" to the checkout, and "built" to the file that is written last.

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

# Becomes the JVM. The first two arguments are the folders that hold lib/ and the command, and the
# rest are the user's.
launch() {
  home=$1
  bin=$2
  jar=$home/lib/candor-cli.jar
  shift 2

  # Java would take the first file that it opens for its stdin.
  { true 3<&0; } 2>/dev/null || exec </dev/null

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
  if [ -n "$cache" ] && [ -f "$trained" ]; then
    set -- "@$trained" dev.candor.cli.Main "$@"
  else
    case ${1:-} in
      # An agent can take over its cgroup only if it is alone in it. The last two may be inside a job.
      agent | up | run | slurm | rsh) ;;
      *) [ -z "$cache" ] || [ -d "$cache/commands" ] || train 2>/dev/null || true ;;
    esac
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
