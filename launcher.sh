# shellcheck shell=sh disable=SC2154
# What ./candor and bench/run share: finding a JDK, and building. They set "root" to the checkout,
# and "built" to the file that their build writes last.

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

find_jdk() {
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
