package dev.candor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real launcher in a checkout of its own, where scripts stand in for the JVM and Maven. */
class LauncherTest {
  private static final String USERS_CACHES = "home/.cache/candor";

  @TempDir Path folder;
  private Path checkout;
  private Path source;
  private final List<String> account = new ArrayList<>();
  private final Map<String, String> env = new TreeMap<>();

  @BeforeEach
  void layOut() throws IOException {
    checkout = folder.resolve("a checkout");
    script(checkout.resolve("candor"), Files.readString(Path.of("../candor")));
    Files.copy(Path.of("../launcher.sh"), checkout.resolve("launcher.sh"));
    source = checkout.resolve("cli/src/main/Main.java");
    for (Path file :
        List.of(source, checkout.resolve("pom.xml"), checkout.resolve("cli/pom.xml"))) {
      script(file, "");
    }
    Files.createSymbolicLink(folder.resolve("link"), checkout.resolve("candor"));
    script(
        folder.resolve("bin/mvn"),
        """
        #!/bin/sh
        echo chatter
        echo built >> ../builds
        sleep 0.2
        mkdir -p cli/target/lib && touch cli/target/lib/candor-cli.jar
        ! grep -q broken cli/src/main/Main.java
        """);
    env.put("JAVA_HOME", jdk("the jdk", "25.0.1").toString());
    env.put("PATH", folder.resolve("bin") + ":/usr/bin:/bin");
    env.put("LANG", "C");
    env.put("CANDOR_WARM_SECONDS", "0");
  }

  private Path jdk(String name, String version) throws IOException {
    Path home = folder.resolve(name);
    script(home.resolve("bin/javac"), "");
    script(home.resolve("lib/modules"), "");
    script(
        home.resolve("bin/java"),
        """
        #!/bin/sh
        case $* in
          *.Training*)
            echo trained >> "${0%/*}/../../trainings"
            while [ -f "${0%/*}/../../slow" ]; do sleep 0.05; done
            mkdir commands && touch commands/status commands/help
            ;;
        esac
        echo "$0"
        locale charmap
        printf '[%s]' "$@"
        """);
    Files.writeString(
        home.resolve("release"), "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"" + version + "\"");
    return home;
  }

  private static void script(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, text).toFile().setExecutable(true, false)).isTrue();
  }

  private Process start(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(account);
    command.add(folder.resolve("link").toString());
    Collections.addAll(command, arguments);
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().putAll(env);
    return builder.start();
  }

  private static Result finish(Process process) throws Exception {
    return new Result(
        process.waitFor(),
        new String(process.getInputStream().readAllBytes(), UTF_8),
        new String(process.getErrorStream().readAllBytes(), UTF_8));
  }

  private int builds() throws IOException {
    return Files.readAllLines(folder.resolve("builds")).size();
  }

  /** Waits for the one that is under way, as the manual says to, and counts them. */
  private int trainings() throws Exception {
    for (String name : List.of("a checkout/cli/target/cache", "an archive/cache", USERS_CACHES)) {
      Path caches = folder.resolve(name);
      if (Files.exists(caches)) {
        assertThat(new ProcessBuilder("flock", caches.toString(), "true").start().waitFor())
            .isZero();
      }
    }
    Path log = folder.resolve("trainings");
    return Files.exists(log) ? Files.readAllLines(log).size() : 0;
  }

  @AfterEach
  void leaveNothingRunning() throws Exception {
    Files.deleteIfExists(folder.resolve("slow"));
    trainings();
  }

  @Test
  void oneTrainingRunsAndNobodyWaitsForIt() throws Exception {
    Path slow = Files.createFile(folder.resolve("slow"));
    for (Process launch : List.of(start("status"), start("status"), start("status"))) {
      assertThat(finish(launch).out()).contains("/lib/*]").doesNotContain("[@", "Training");
    }
    Files.delete(slow);
    assertThat(trainings()).isEqualTo(1);

    assertThat(finish(start("status", "1")).out())
        .endsWith("/commands/status][dev.candor.cli.Main][status][1]");
    assertThat(finish(start("--version")).out()).contains("/commands/help]");
    assertThat(finish(start("../commands/status")).out()).contains("/commands/help]");
    assertThat(finish(start("unrehearsed")).out()).contains("/lib/*]").doesNotContain("[@");
    assertThat(trainings()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a checkout/cli/target/lib/candor-cli.jar", "the jdk/lib/modules"})
  void aCacheOfAnotherBuildOrJdkIsNeverUsed(String replaced) throws Exception {
    finish(start("status"));
    assertThat(trainings()).isEqualTo(1);
    Files.writeString(folder.resolve(replaced), "another");

    assertThat(finish(start("status")).out()).doesNotContain("[@");
    assertThat(trainings()).isEqualTo(2);
    assertThat(finish(start("status")).out()).contains("[@");
  }

  @Test
  void withNowhereToKeepACacheCommandsRunWithoutAWord() throws Exception {
    script(checkout.resolve("cli/target/cache"), "not a folder");
    finish(start("status"));
    Result result = finish(start("status"));
    assertThat(result.out()).endsWith("Main][status]");
    assertThat(result.err()).isEmpty();
    assertThat(trainings()).isZero();
  }

  /** Lays an archive out as the build does, and makes it the one that is started. */
  private void unpack() throws IOException {
    Path archive = folder.resolve("an archive");
    script(archive.resolve("bin/candor"), Files.readString(Path.of("../dist/bin/candor")));
    script(archive.resolve("libexec/launcher.sh"), Files.readString(Path.of("../launcher.sh")));
    script(archive.resolve("lib/candor-cli.jar"), "");
    Files.delete(folder.resolve("link"));
    Files.createSymbolicLink(folder.resolve("link"), archive.resolve("bin/candor"));
    env.put("HOME", Files.createDirectory(folder.resolve("home")).toString());
  }

  private void becomeNobody() throws IOException {
    Needs.that(System.getProperty("user.name").equals("root"), "root");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    Collections.addAll(account, "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
  }

  @Test
  void anArchiveBuildsNothingAndItsOwnersCacheServesEveryone() throws Exception {
    unpack();
    assertThat(finish(start("status")).out()).contains("an archive/lib/*]", "UseSerialGC");
    assertThat(trainings()).isEqualTo(1);
    assertThat(folder.resolve("builds")).doesNotExist();

    becomeNobody();
    assertThat(finish(start("status")).out()).containsPattern("\\[@.*/an archive/cache/");
  }

  @Test
  void whoeverCannotWriteToAnArchiveKeepsACacheInAHomeOfTheirOwn() throws Exception {
    unpack();
    becomeNobody();
    Files.setPosixFilePermissions(
        folder.resolve("home"), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(finish(start("status")).err()).isEmpty();
    assertThat(folder.resolve("home")).as("while it is another's").isEmptyDirectory();

    Files.setAttribute(folder.resolve("home"), "unix:uid", 65_534);
    finish(start("status"));
    assertThat(trainings()).isEqualTo(1);
    assertThat(finish(start("status")).out()).contains("[@" + folder.resolve(USERS_CACHES));

    Files.setAttribute(folder.resolve("an archive"), "unix:uid", 65_534);
    account.clear();
    assertThat(finish(start("status")).out()).as("for root, as under sudo").doesNotContain("[@");
  }

  @Test
  void aTrainingRemovesOldCachesAndNothingElse() throws Exception {
    unpack();
    Path old = Files.createDirectories(folder.resolve("an archive/cache/123"));
    Path other = Files.createDirectories(folder.resolve("an archive/cache/notes"));
    for (Path each : List.of(old, other)) {
      Files.setLastModifiedTime(each, FileTime.fromMillis(0));
    }
    finish(start("status"));
    assertThat(trainings()).isEqualTo(1);
    assertThat(old).doesNotExist();
    assertThat(other).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"agent", "up", "run"})
  void noTrainingSharesAnAgentsCgroup(String command) throws Exception {
    finish(start(command));
    assertThat(trainings()).isZero();
  }

  @Test
  void itBuildsOnceHoweverManyStartAndPassesArgumentsOn() throws Exception {
    for (Process launch :
        List.of(start("why", "a b", ""), start("why", "a b", ""), start("why", "a b", ""))) {
      assertThat(finish(launch).out())
          .contains(
              "\nUTF-8\n",
              "TieredStopAtLevel=1",
              "[" + checkout.toRealPath() + "/cli/target/lib/*]")
          .endsWith("Main][why][a b][]")
          .doesNotContain("chatter");
    }
    Result again = finish(start("server"));
    assertThat(again.err()).isEmpty();
    assertThat(again.out()).contains("stdout.columns=0");
    assertThat(builds()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "agent, 64, true",
    "up, 64, true",
    "server, 2, true",
    "server, 3, false",
    "simulate, 2, false"
  })
  void theWholeJitIsOnlyForThoseThatGainByIt(String command, int cores, boolean quick)
      throws Exception {
    script(folder.resolve("bin/nproc"), "#!/bin/sh\necho " + cores + "\n");
    assertThat(finish(start(command)).out().contains("TieredStopAtLevel=1")).isEqualTo(quick);
  }

  @Test
  void aFailedBuildNeverRunsTheOldOne() throws Exception {
    finish(start());
    Files.writeString(source, "broken");
    Files.setLastModifiedTime(
        checkout.resolve("cli/target/lib/candor-cli.jar"),
        FileTime.from(Instant.now().minusSeconds(60)));
    for (int launch = 0; launch < 2; launch++) {
      Result result = finish(start());
      assertThat(result.out()).isEmpty();
      assertThat(result.err()).contains("chatter", "the build failed");
      assertThat(result.code()).isEqualTo(1);
    }
    assertThat(builds()).isEqualTo(3);
  }

  @Test
  void anOldJavaHomeIsPassedOver() throws Exception {
    env.put("JAVA_HOME", jdk("old", "17.0.15").toString());
    Files.createSymbolicLink(folder.resolve("bin/java"), jdk("new", "26-ea").resolve("bin/java"));
    assertThat(finish(start()).out()).startsWith(folder.toRealPath() + "/new/bin/java\n");
  }

  @Test
  void aMissingJdkGetsOneSentence() throws Exception {
    // The machine that runs this has a JDK in one of the usual folders, so move those.
    script(
        checkout.resolve("launcher.sh"),
        Files.readString(Path.of("../launcher.sh"))
            .replaceAll(" /(usr|opt|Library)/", " /nowhere/"));
    env.put("JAVA_HOME", jdk("old", "1.8.0_402").toString());
    Files.createSymbolicLink(folder.resolve("bin/java"), folder.resolve("old/bin/java"));
    assertThat(finish(start()))
        .isEqualTo(
            new Result(
                1,
                "",
                "candor: no JDK 25 or later was found; install one, or point JAVA_HOME at it.\n"));
  }

  @Test
  void aMissingMavenGetsOneSentence() throws Exception {
    Files.delete(folder.resolve("bin/mvn"));
    script(folder.resolve("bin/readlink"), "#!/bin/sh\nPATH=/usr/bin:/bin exec readlink \"$@\"\n");
    env.put("PATH", folder.resolve("bin").toString());
    assertThat(finish(start()).err()).contains("needs Maven").hasLineCount(1);
  }
}
