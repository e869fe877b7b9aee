package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.process.Account;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.AgentMessage.Ended;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A root agent runs tasks as their submitters. Its data folder lies where they cannot go. */
class AccountsTest extends AgentFixture {
  private static final String USER = "daemon";

  @BeforeEach
  void start() {
    Needs.that(Account.current().isRoot(), "root, to change accounts");
    connect(options(List.of(server.address()), FakeServer.TOKEN, data(), true));
  }

  private static Task as(Task task) {
    return task.by(USER).env("PATH", "/usr/bin:/bin");
  }

  @Test
  void runsWithTheSubmittersAccountAndGroupsAndNoPrivilege() {
    Ended end =
        server.run(
            as(
                Task.shell(
                    "id; id $USER; grep -E 'Cap(Prm|Eff)' /proc/self/status; ls /proc/self/fd | xargs")));

    List<String> lines = server.stdout(end.id()).lines().toList();
    assertThat(lines.getFirst())
        .contains("(" + USER + ")")
        .doesNotContain("root")
        .isEqualTo(lines.get(1));
    assertThat(lines.subList(2, 5))
        .containsExactly("CapPrm:\t0000000000000000", "CapEff:\t0000000000000000", "0 1 2 3");
  }

  @Test
  void aStrangerRunsAsNobody() {
    assertThat(server.stdout(server.run(Task.of("id", "-un").by("no-such-user")).id()))
        .isEqualTo("nobody\n");
  }

  @Test
  void reachesItsCheckpointScratchFolderAndStreams() {
    Ended end =
        server.run(as(Task.shell("touch $CANDOR_CHECKPOINT own && rm own && pwd >> /dev/stdout")));

    assertThat(end.outcome().termination()).isEqualTo(Termination.SUCCEEDED);
    assertThat(end.checkpointAgeMillis()).isNotNull();
    assertThat(server.awaitLine(end.id()))
        .isEqualTo(end.workdir())
        .doesNotStartWith(folder.toString());
    server.commit(end.id());
    agent.close();
    assertThat(Path.of(end.workdir()).getParent()).doesNotExist();
  }

  @Test
  void wordsAndVariablesArriveAsTheyAre() {
    String odd = "é \"$(id)\" `id` ' \\ %s\n*";
    Ended variables = server.run(as(Task.of("env", "-0")).env("ODD", odd).from("/usr"));
    Ended arguments = server.run(as(Task.of("printf", "[%s]", odd, "")));

    assertThat(server.stdout(variables.id()).split("\0", -1))
        .contains("ODD=" + odd, "PWD=/usr", "USER=" + USER)
        .noneMatch(variable -> variable.contains("WRAPPED") || variable.startsWith("OLDPWD"));
    assertThat(variables.workdir()).isEqualTo("/usr");
    assertThat(server.stdout(arguments.id())).isEqualTo("[" + odd + "][]");
  }

  @Test
  void theLoadersVariablesActOnTheTaskAlone() {
    Ended end = server.run(as(Task.of("true")).env("LD_PRELOAD", "/no/such.so"));

    assertThat(server.text(end.id(), OutputStreamName.STDERR)).containsOnlyOnce("/no/such.so");
  }

  @Test
  void aFailedLaunchIsNotTheTasksOwnExit() {
    assertThat(
            Stream.of(
                    Task.shell("exit 127"),
                    Task.of("no-such"),
                    Task.of("/etc/passwd"),
                    Task.of("true").workdir(folder))
                .map(task -> server.run(as(task)).outcome())
                .map(outcome -> outcome.termination().code() + ": " + outcome.message()))
        .containsExactly(
            "failed: exited with code 127",
            "launch_failed: cannot run \"no-such\": no such program in the task's PATH, or its interpreter is missing",
            "launch_failed: cannot run \"/etc/passwd\": it is not a program that daemon may run",
            "launch_failed: cannot enter the folder \""
                + folder
                + "\": no such folder on this node, or none that daemon may enter");
  }

  @Test
  void othersCanReadNeitherItsOutputNorItsScratchFolder() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.setPosixFilePermissions(data(), PosixFilePermissions.fromString("rwxr-xr-x"));
    AttemptId owner =
        server.launch(as(Task.shell("echo secret > file; echo $PWD/file $$; sleep 600")));
    String[] words = server.awaitLine(owner).split(" ", -1);
    Path output = data().resolve("output/" + owner + "/stdout.0");
    assertThat(List.of(output, Path.of(words[0]))).allMatch(Files::exists);

    for (String file : List.of(output.toString(), words[0], "/proc/" + words[1] + "/fd/1")) {
      assertThat(
              server
                  .run(Task.of("cat", file).env("LC_ALL", "C").by("nobody"))
                  .outcome()
                  .stderrTail())
          .contains("Permission denied");
    }
    server.stop(owner, Termination.CANCELLED, "done");
    server.awaitEnd(owner);
    Files.delete(Path.of(words[0]));
    Files.delete(Path.of(words[0]).getParent());
  }

  @Test
  void stopsLikeAnyOtherTask() {
    AttemptId id = server.launch(as(Task.shell("echo; exec sleep 600")));
    server.awaitLine(id);
    server.stop(id, Termination.CANCELLED, "stop");

    assertThat(server.awaitEnd(id).outcome().signal()).isEqualTo(15);
  }
}
