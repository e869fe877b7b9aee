package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.cli.CandorProcess;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the agent, keeper and server hold levels off, however many tasks pass through. At full size:
 * {@code -Dcandor.soak.tasks=100000}.
 */
class ManyTasksTest {
  private static final int TASKS = Integer.getInteger("candor.soak.tasks", 3_000);
  private static final int ROUNDS = 20;
  private static final int SLOTS = 16;

  /** How many attempts' output a node keeps, each as a folder and a file. */
  private static final int KEPT = 20_000;

  /** Half of the tasks print something, and half are as short as a task can be. */
  private static String job(long count) {
    return """
      groups:
        silent: {command: ['true'], count: %1$d}
        talking: {command: [echo, done], count: %1$d}
      """
        .formatted(count);
  }

  @TempDir Path folder;

  private record Sample(Footprint agent, Footprint keeper, Footprint server, long cgroups) {}

  @Test
  void everythingLevelsOffAndNothingWarns() throws IOException {
    ProcessCluster cluster = new ProcessCluster(folder);
    List<Sample> samples = new ArrayList<>();
    long perRound = TASKS / ROUNDS;
    try (cluster) {
      cluster.startServer("{}");
      CandorProcess agent = cluster.startAgent("n1", SLOTS);
      long keeper = cluster.keeperOf("n1");
      cluster.awaitEnd(cluster.submit("command: cat /proc/self/cgroup > cgroup"));
      List<File> cgroups = Footprint.parentsOfCgroups(cluster.lines("cgroup"));

      for (int round = 1; round <= ROUNDS; round++) {
        String job = cluster.submit(job(perRound / 2));
        assertThat(cluster.awaitEnd(job).terminations())
            .withFailMessage(() -> oddEnds(cluster, job) + " with this log: " + cluster.log())
            .containsExactly(entry(Termination.SUCCEEDED, perRound));
        Sample sample =
            new Sample(
                Footprint.of(agent.pid(), folder.resolve("n1")),
                Footprint.of(keeper, folder.resolve("n1/keeper")),
                Footprint.of(cluster.server().pid(), folder.resolve("server")),
                cgroups.stream().flatMap(Footprint::beneath).filter(File::isDirectory).count());
        samples.add(sample);
        System.out.printf("%6d tasks: %s%n", round * perRound, sample);
      }
      assertThat(samples.getLast().cgroups()).isLessThanOrEqualTo((long) SLOTS * cgroups.size());
    }

    Sample half = samples.get(ROUNDS / 2 - 1);
    Sample end = samples.getLast();
    long moreOutputs = (long) Math.min(TASKS / 2, KEPT) - Math.min(TASKS / 4, KEPT);
    assertLevel("agent", half.agent(), end.agent(), 2 * moreOutputs);
    assertLevel("keeper", half.keeper(), end.keeper(), 0);
    assertLevel("server", half.server(), end.server(), 0);
    assertThat(cluster.log()).allMatch(line -> line.matches("\\S+ INFO .*"));
  }

  private static List<AttemptView> oddEnds(ProcessCluster cluster, String job) {
    return cluster.attempts(job).stream()
        .filter(attempt -> attempt.termination() != Termination.SUCCEEDED)
        .toList();
  }

  /** The slack is far below one of anything per task. */
  private static void assertLevel(String who, Footprint half, Footprint end, long moreFiles) {
    assertThat(end.threads()).as(who + " threads").isLessThan(half.threads() + 16);
    assertThat(end.descriptors()).as(who + " descriptors").isLessThan(half.descriptors() + 32);
    assertThat(end.files()).as(who + " files").isLessThan(half.files() + moreFiles + 100);
    // A young JVM is still touching its heap for the first time.
    long slack = TASKS < KEPT ? 128 : 32;
    assertThat(end.residentMebibytes())
        .as(who + " MiB")
        .isLessThan(half.residentMebibytes() + slack);
  }
}
