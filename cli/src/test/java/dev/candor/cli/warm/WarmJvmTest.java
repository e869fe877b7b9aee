package dev.candor.cli.warm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Cli;
import dev.candor.cli.Installation;
import dev.candor.cli.OnOneCluster;
import dev.candor.cli.steps.Keyboard;
import dev.candor.client.JobFilter;
import dev.candor.model.job.JobState;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real launcher and real warm JVMs. Each test has a folder of doors to itself. */
class WarmJvmTest extends OnOneCluster {
  /** "how" runs a command and says where; "until_" waits for one to succeed. */
  private static final String WORDS =
      """
      exec 2>&1
      doors=$XDG_RUNTIME_DIR/candor-warm-$UID
      how() { rm -f "$HOME/cold"; "$@" >/dev/null; [ -e "$HOME/cold" ] && echo cold || echo warm; }
      jvms() { pgrep -f "[W]armJvm $doors/"; }
      until_() { until eval "$1"; do sleep 0.05; done; }
      """;

  private final Map<String, String> env = new HashMap<>();
  private Path home;

  WarmJvmTest() {
    super("queues: {default: {}}");
  }

  @BeforeEach
  void install(@TempDir Path temporary) throws IOException {
    home = temporary;
    // Only a launcher that starts a JVM asks for the locale.
    Path locale = Files.createDirectory(home.resolve("bin")).resolve("locale");
    Files.writeString(locale, "#!/bin/sh\n: >\"$HOME/cold\"\nexec /usr/bin/locale \"$@\"\n");
    assertThat(locale.toFile().setExecutable(true)).isTrue();
    env.putAll(cli.env());
    env.put("PATH", locale.getParent() + ":" + Installation.trained().get("PATH"));
    env.put("HOME", home.toString());
    env.put("XDG_RUNTIME_DIR", home.toString());
    env.put("CANDOR_WARM_SECONDS", "300");
  }

  @AfterEach
  void allEndOnceTheirDoorsHaveGone() throws IOException {
    assertThat(bash("rm -rf \"$doors\"; until_ '! jvms >/dev/null'; echo none")).isEqualTo("none");
  }

  /** What it prints, with blanks for the ends of lines. */
  private String bash(String script) throws IOException {
    return Installation.bash(home, env, WORDS + script).out().strip().replace('\n', ' ');
  }

  private String warm(String script) throws IOException {
    return bash("candor whoami >/dev/null; rm cold\n" + script);
  }

  private int jobsNamed(String name) {
    return cluster.client().jobs(JobFilter.ALL.name(name)).all().value().items().size();
  }

  private String ended(String script) {
    String id = cluster.submit("--", "sh", "-c", script);
    cluster.await(id, job -> job.state().hasEnded());
    return id;
  }

  @ParameterizedTest
  @ValueSource(strings = {"dash", "bash --posix"})
  void everyByteAndCodeIsThatOfAJvmOfItsOwn(String shell) throws IOException {
    env.put("SMALL", ended("printf ' a\\\\\\\\n\\\\c%%s\\0\\1\\201\\377\\t\\n\\n é '"));
    env.put("LARGE", ended("head -c 300000 /dev/urandom"));
    assertThat(
            warm(
                """
                candor() { %s "$(type -P candor)" "$@"; }
                all() {
                  for words in "logs $SMALL" "logs $LARGE" "status $SMALL" "status 99999" \\
                    "status --wrong" "slurm sacct -j $SMALL" "submit -"; do
                    echo before; candor $words </dev/null; echo "code $?"
                  done
                  candor status '' "a
                  b"
                  candor logs $SMALL >/dev/full; echo $?
                  candor logs $LARGE >/dev/full; echo $?
                  exec 3> >(:); wait $!
                  candor logs $SMALL >&3; echo $?
                  candor logs $LARGE | head -c 1; echo "${PIPESTATUS[0]}"
                }
                all >warm.out 2>&1; test -e cold && echo cold
                CANDOR_WARM_SECONDS=0 all >cold.out 2>&1
                diff -a warm.out cold.out; grep -ac '141$' warm.out
                """
                    .formatted(shell)))
        .isEqualTo("2");
  }

  @Test
  void aJobInheritsFromItsCallerAndNotFromTheFirst() throws IOException {
    String ids =
        bash(
            """
            FIRST=secret candor whoami >/dev/null; rm cold
            mkdir 'a b' && cd 'a b'
            greet() { echo hello; }; export -f greet
            show='greet; echo "${FIRST-unset} $MINE ${PWD##*/}"; umask; ulimit -Sn'
            umask 022; ulimit -Sn 900
            MINE=é candor submit -- bash -c "$show" >/dev/null; rm -f ../cold
            FIRST=secret candor whoami >/dev/null
            MINE=é candor submit -- bash -c "$show"; test -e ../cold && echo cold
            umask 027; ulimit -Sn 800
            MINE=other candor submit -- bash -c "$show"
            """);
    assertThat(List.of(ids.split(" ", -1)))
        .map(
            id -> {
              cluster.await(id, job -> job.state() == JobState.SUCCEEDED);
              return cli.out("logs", id);
            })
        .containsExactly("hello\nunset é a b\n0022\n900\n", "hello\nunset other a b\n0027\n800\n");
  }

  @Test
  void stdinIsReadOnlyWhenTheCommandWantsIt() throws IOException {
    assertThat(
            warm(
                """
                { candor whoami >/dev/null; cat; } <<<kept
                { echo '#!/bin/sh'; yes '# padding' | head -n 9000; echo 'exit 0'; } |
                  how sbatch --hold -J piped
                how candor submit - <<<'{name: piped, command: x, hold: true}'
                how candor submit <(echo '{name: piped, command: x, hold: true}')
                ln -s /dev/stdin link; how candor submit link <<<'{name: piped, command: x, hold: true}'
                candor submit - 0>/dev/null
                """))
        .isEqualTo(
            "kept warm warm cold cold candor: cannot read <stdin>: it is a folder, or not open for reading");
    assertThat(jobsNamed("piped")).isEqualTo(4);
  }

  @Test
  void aTerminalGetsItsTableAndItsQuestionAndCtrlC() throws IOException {
    String id = cluster.submit("--hold", "--name", "asked", "--", "true");
    String line =
        """
        trap : INT; candor whoami; rm cold; candor jobs; echo following
        candor logs -f %s; echo "code $?"; candor cancel --name asked; test -e cold; echo "cold $?"
        """
            .formatted(id);
    try (Keyboard keys = new Keyboard(new Cli(home, env, 0, ""), line)) {
      keys.see("\033[").see("following");
      keys.typeUntil("\003", "code 130").see("[y/N]").type("y\n").see("cold 1");
    }
    assertThat(cluster.job(id).state()).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void aLauncherThatIsKilledSubmitsNothingLater() throws IOException {
    assertThat(
            warm(
                """
                mkfifo input; candor submit - <input & exec 3>input
                echo '{name: killed, command: x, hold: true}' >&3
                until_ "grep -qsx command /proc/$(jvms)/task/*/comm"
                kill -9 $!; wait $! 2>/dev/null; exec 3>&-
                until_ "! grep -qsx command /proc/$(jvms)/task/*/comm"
                how candor whoami
                """))
        .endsWith("warm");
    assertThat(jobsNamed("killed")).isZero();
  }

  @Test
  void aJvmThatDiesAmidACommandIsToldOfAndNothingIsRepeated() throws IOException {
    assertThat(
            warm(
                """
                sbatch --wait --hold -J amid --wrap true >said 2>&1 &
                until_ '[ -s said ]'; kill -9 $(jvms); wait $!; echo "code $?"; cat said
                until_ '! jvms >/dev/null'; how candor whoami; how candor whoami
                """))
        .matches("code 1 Submitted batch job \\d+ candor: the warm JVM ended amid .* cold warm");
    assertThat(jobsNamed("amid")).isOne();
  }

  @Test
  void aJvmThatHangsIsPassedOverAndRunsNothingOnWaking() throws IOException {
    assertThat(
            warm(
                """
                hung=$(jvms); kill -STOP $hung
                how candor submit --hold --name hung -- true
                how candor whoami; how candor whoami
                kill -CONT $hung; until_ '[ $(jvms | wc -l) = 1 ]'; ls "$doors"
                """))
        .isEqualTo("cold cold warm 1");
    assertThat(jobsNamed("hung")).isOne();
  }

  @Test
  void manyCallersStartOneJvmAndEachGetsItsOwnAnswer() throws IOException {
    assertThat(
            bash(
                """
                for i in 1 2 3; do candor whoami >/dev/null & done; wait; jvms | wc -l
                for i in {1..40}; do
                  candor submit --hold --name many --json -- echo "word $i." | grep -c "word $i[.]" &
                done | grep -cx 1
                """))
        .isEqualTo("1 40");
    assertThat(jobsNamed("many")).isEqualTo(40);
  }

  @Test
  void itHoldsNothingOfItsFirstCallersAndEndsWhenIdleOrStale() throws IOException {
    assertThat(
            bash(
                """
                (flock 200; candor whoami 5>&1 30>&1) 200>lock | cat >/dev/null
                flock --nonblock lock echo free; readlink /proc/$(jvms)/cwd; stat -c %a "$doors"
                how candor whoami
                touch "$(type -P candor)"; how candor whoami; until_ '! jvms >/dev/null'
                CANDOR_WARM_SECONDS=1 how candor whoami; until_ '! jvms >/dev/null'; ls "$doors"
                """))
        .isEqualTo("free / 700 warm cold cold");
  }

  @Test
  void callersThatDifferShareNoneAndAnAccountHasAtMostFour() throws IOException {
    Needs.that(System.getProperty("user.name").equals("root"), "root");
    assertThat(
            warm(
                """
                TZ=Asia/Tokyo how candor whoami; TZ=Asia/Tokyo how candor whoami
                how unshare --mount candor whoami
                how setpriv --groups 7 candor whoami
                how unshare --net candor whoami 2>/dev/null
                how unshare --pid --fork --mount-proc candor whoami
                how setpriv --no-new-privs candor whoami
                how candor whoami; jvms | wc -l
                """))
        .isEqualTo("cold warm cold cold cold cold cold warm 4");
  }

  @Test
  void aFolderThatIsNotItsOwnIsLeftAlone() throws IOException {
    Needs.that(System.getProperty("user.name").equals("root"), "root");
    assertThat(
            bash(
                """
                mkdir elsewhere; ln -s "$PWD/elsewhere" "$doors"; how candor whoami; rm "$doors"
                install -d -o nobody "$doors"; how candor whoami; find elsewhere "$doors" -mindepth 1
                """))
        .isEqualTo("cold cold");
  }

  @Test
  void noneStartsWhereItIsNotWanted() throws IOException {
    assertThat(
            bash(
                """
                CANDOR_WARM_SECONDS=0 how candor whoami; CANDOR_JAVA_OPTS=-Xmx99m how candor whoami
                inside='unset ${!CANDOR_J*}; export XDG_RUNTIME_DIR=$HOME; candor whoami'
                candor run -- bash -c "$inside" >/dev/null 2>&1; echo "code $?"
                test -e "$doors" || echo none
                CANDOR_WARM_SECONDS=soon candor whoami
                """))
        .startsWith("cold cold code 0 none candor: CANDOR_WARM_SECONDS is not a number");
  }

  @Test
  void itLeavesItsCgroupToAnAgent() throws IOException {
    assertThat(warm("candor agent --help >/dev/null; until_ '! jvms >/dev/null'; echo left"))
        .isEqualTo("left");
  }
}
