package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.disk.Journal;
import dev.candor.agent.hook.AgentLimits;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.protocol.AgentMessage.Running;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With cgroups, a task is held to its request, measured, and killed whole. */
class LimitsTest extends AgentFixture {
  private static final long MEBIBYTE = 1 << 20;
  private static final String GREEDY = "dd if=/dev/zero of=/dev/null bs=256M count=1";

  @BeforeEach
  void start() {
    connect(options(new AgentLimits(20, MEBIBYTE, MEBIBYTE)));
    Needs.that(hasCgroups(), "cgroups for memory, cpu and processes that it may write to");
  }

  private Outcome run(String script) {
    return server.run(Task.shell(script).asking("cpu=1,memory=64Mi")).outcome();
  }

  @Test
  void onlyTheKernelsWordMakesAnEndOutOfMemory() {
    Outcome greedy = run("exec " + GREEDY);

    assertThat(List.of(greedy, run(GREEDY + "; exit 0"), run("kill -9 $$"), run("exit 137")))
        .extracting(Outcome::termination, Outcome::exitCode, Outcome::signal)
        .containsExactly(
            tuple(Termination.OUT_OF_MEMORY, null, 9),
            tuple(Termination.OUT_OF_MEMORY, 0, null),
            tuple(Termination.SIGNALED, null, 9),
            tuple(Termination.FAILED, 137, null));
    assertThat(greedy.message())
        .matches("killed at its memory limit: peak 6[34][.\\d]* MiB of 64 MiB");
    assertThat(warnings).isEmpty();
  }

  @Test
  void theFirstOfAStopAndALackOfMemoryIsTheCause() {
    List<Task> tasks =
        Stream.of(
                "trap '" + GREEDY + "; exit' TERM; echo; while :; do sleep 0.05; done",
                GREEDY + "; echo; sleep 600")
            .map(script -> Task.shell(script).asking("memory=64Mi"))
            .toList();
    for (Task task : tasks) {
      server.awaitLine(server.launch(task));
      server.stop(task.id, Termination.CANCELLED, "stop");
    }

    assertThat(tasks.stream().map(task -> server.awaitEnd(task.id).outcome().termination()))
        .containsExactly(Termination.CANCELLED, Termination.OUT_OF_MEMORY);
  }

  @Test
  void measuresWhileItRunsAndAtItsEnd() {
    AttemptId id =
        server.launch(
            Task.shell("dd if=/dev/zero of=/dev/null bs=32M count=1; sleep 600")
                .asking("cpu=2,memory=1Gi"));
    Eventually.holds(
        "its peak",
        () ->
            server.running.stream()
                .map(Running::usage)
                .anyMatch(
                    usage ->
                        usage.peakMemoryBytes() != null
                            && usage.peakMemoryBytes() > 30 * MEBIBYTE
                            && usage.memoryBytes() != null
                            && usage.memoryBytes() < 16 * MEBIBYTE));
    server.stop(id, Termination.CANCELLED, "stop");

    Usage usage = server.awaitEnd(id).outcome().usage();
    assertThat(usage.peakMemoryBytes()).isBetween(30 * MEBIBYTE, 48 * MEBIBYTE);
    assertThat(usage.cpuSeconds()).isPositive();
    assertThat(usage.throttledSeconds()).isNotNull();
    assertThat(usage.memoryBytes()).isNull();
  }

  @Test
  void capsProcessesAndSaysSo() {
    assertThat(run("for i in $(seq 40); do sleep 600 & done").message())
        .endsWith("after it had reached the node's cap on processes");
  }

  @Test
  void everyDescendantIsAskedToStopAndNoneSurvivesAndNoCgroupStays() throws IOException {
    String worker = "trap 'echo asked' TERM; echo $$; while :; do sleep 0.05; done";
    AttemptId id =
        server.launch(
            Task.shell("(env -i /usr/bin/setsid sh -c \"$WORKER\" &); sleep 600")
                .env("WORKER", worker)
                .grace(2_000));
    String escaped = server.awaitLine(id);
    Cgroup cgroup;
    try (Journal journal = new Journal(data())) {
      cgroup = Cgroup.of(((Entry.Accepted) journal.find(id).orElseThrow()).cgroup());
    }
    assertThat(cgroup.members()).contains(Integer.valueOf(escaped));
    server.stop(id, Termination.CANCELLED, "stop");
    server.awaitEnd(id);

    assertThat(isAlive(escaped)).isFalse();
    assertThat(server.stdout(id)).containsOnlyOnce("asked");
    assertThat(cgroup.folders().values()).noneMatch(Files::exists);
    agent.close();
    assertThat(cgroup.parent().folders().values()).noneMatch(Files::exists);
  }
}
