package dev.candor.cli.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.OnOneCluster;
import dev.candor.client.JobFilter;
import dev.candor.model.api.JobView;
import dev.candor.model.job.JobState;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import org.junit.jupiter.api.Test;

/**
 * The real launcher on a real pseudo-terminal. Sums keep a command's answer apart from its echo.
 */
class ShellTest extends OnOneCluster {
  ShellTest() {
    super("{}");
  }

  private JobView newest() {
    return cluster.client().jobs(JobFilter.ALL).all().value().items().stream()
        .max(Comparator.comparingLong(job -> Long.parseLong(job.id())))
        .orElseThrow();
  }

  @Test
  void itSaysWhyItWaitsAndThenIsATerminalLikeAnyOther() throws IOException {
    String busy = cluster.submit("--cpu", "2", "--", "sleep", "600");
    String line =
        "modes=$(stty -g); candor shell; echo code $?; [ $modes = $(stty -g) ] && echo restored";
    try (Keyboard user = new Keyboard(cli, line)) {
      user.see("waits (resources)").see("candor why");
      cli.out("cancel", busy);
      user.type("PS1=ready$((1+1))\r").see("ready2");
      user.type("echo $CANDOR_NODE $TERM $(stty size)\r").see("n1 xterm 30 100");
      user.resize(120, 40).typeUntil("stty size\r", "40 120");

      user.type("sh -c 'echo runs$((1+1)); exec sleep 600'\r")
          .see("runs2")
          .type("\032")
          .see("Stopped")
          .see("ready2");
      user.type("fg\r").see("sleep 600").typeUntil("\003", "ready2");
      user.type("exit 7\r").see("code 7").see("restored");
    }
    cluster.await(newest().id(), job -> job.state() == JobState.FAILED);
    assertThat(cli.out("status", newest().id())).contains("code 7");
  }

  @Test
  void aFullScreenProgramDrawsAndReadsSingleKeys() throws IOException {
    Needs.that(Files.isExecutable(Path.of("/usr/bin/top")), "top; install the package procps");
    String job = cluster.submit("--", "sleep", "600");
    cluster.await(job, now -> now.state() == JobState.RUNNING);

    try (Keyboard user = new Keyboard(cli, "candor exec " + job + " -- top; echo code $?")) {
      user.see("\033[").see("load average").type("q").see("code 0");
    }
  }

  @Test
  void aClientThatIsKilledTakesItsJobWithIt() throws IOException {
    try (Keyboard user =
        new Keyboard(
            cli, "candor shell -- sh -c 'echo $$ > shell.pid; echo here; exec sleep 600'")) {
      user.see("here");
    }

    cluster.await(newest().id(), job -> job.state().hasEnded());
    assertThat(Path.of("/proc", Files.readString(folder.resolve("shell.pid")).strip()))
        .doesNotExist();
  }

  @Test
  void cancellingManyJobsAsksFirst() throws IOException {
    String job = cluster.submit("--name", "sweep", "--cpu", "9", "--", "true");
    try (Keyboard user =
        new Keyboard(cli, "for _ in 1 2; do candor cancel --name sweep; done; echo over")) {
      user.see("?").type("n\r").see("?");
      assertThat(cluster.job(job).state()).isEqualTo(JobState.WAITING);
      user.type("y\r").see("over");
      assertThat(cluster.job(job).state()).isEqualTo(JobState.CANCELLED);
    }
  }

  @Test
  void ctrlCGivesUpTheWait() throws IOException {
    cluster.submit("--cpu", "2", "--", "sleep", "600");
    try (Keyboard user = new Keyboard(cli, "exec candor shell")) {
      user.see("Ctrl-C gives up").type("\003");

      cluster.await(newest().id(), job -> job.state() == JobState.CANCELLED);
    }
  }
}
