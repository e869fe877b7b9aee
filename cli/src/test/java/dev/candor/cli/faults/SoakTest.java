package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.connect.Retries;
import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real faults, each while tasks run and jobs are being submitted. The tasks themselves are the
 * witnesses. {@code -Dcandor.faults}, {@code -Dcandor.tasks} and {@code -Dcandor.agents} set the
 * size, and {@code -Dseed} the order and length of the faults.
 */
class SoakTest {
  private static final int FAULTS = Integer.getInteger("candor.faults", 3);
  private static final int TASKS = Integer.getInteger("candor.tasks", 120);
  private static final int AGENTS = Integer.getInteger("candor.agents", 2);
  private static final int JOBS_PER_FAULT = 4;
  private static final int TASKS_PER_JOB = Math.ceilDiv(TASKS, FAULTS * JOBS_PER_FAULT);

  /** Task 0 lasts until the fault is over. Under {@code stop}, it looks for a second copy. */
  private static String job(String name, String onDisconnect, int round) {
    return """
      name: %s
      count: %d
      on_disconnect: %s
      env: {ROUND: "%d", ON_DISCONNECT: %3$s}
      command: |
        me="$CANDOR_JOB $CANDOR_TASK $CANDOR_ATTEMPT $CANDOR_NODE"
        echo "$me" >> started
        if [ "$CANDOR_TASK" = 0 ]; then
          exec 9> "$CANDOR_JOB.lock"
          flock --nonblock 9 || [ "$ON_DISCONNECT" = keep ] || echo "$me" >> twice
          : > "running-$ROUND"
          until [ -e "over-$ROUND" ]; do sleep 0.2; done
        fi
        sleep 0.1
        echo "$me" >> finished
      """
        .formatted(name, TASKS_PER_JOB, onDisconnect, round);
  }

  @TempDir Path folder;

  @Test
  void nothingAcknowledgedIsLostAndNoAttemptRunsTwice() throws Exception {
    ProcessCluster processes = new ProcessCluster(folder);
    try (SoakCluster cluster = new SoakCluster(processes)) {
      cluster.start("node_timeout: %ds".formatted(Fault.NODE_TIMEOUT.toSeconds()), AGENTS);
      CandorClient client = cluster.client();
      Random dice = new Random(Long.getLong("seed", 1));
      List<Fault> deck = new ArrayList<>(List.of(Fault.values()));
      List<String> jobs = new ArrayList<>();
      for (int round = 0; round < FAULTS; round++) {
        if (round > 0 && round % deck.size() == 0) {
          Collections.shuffle(deck, dice);
        }
        int now = round;
        jobs.add(submit(client, now, 0));
        processes.await("round " + now, () -> Files.exists(folder.resolve("running-" + now)));
        FutureTask<List<String>> more = new FutureTask<>(() -> submitTheRest(client, now));
        Thread.ofPlatform().daemon().start(more);
        Thread.sleep(dice.nextInt(300));
        Fault fault = deck.get(round % deck.size());
        System.out.printf("%tT fault %d: %s%n", LocalTime.now(ZoneOffset.UTC), round + 1, fault);
        fault.strike(cluster, dice);
        Files.createFile(folder.resolve("over-" + round));
        jobs.addAll(more.get());
      }
      jobs.forEach(job -> awaitSuccess(processes, client, job));
      assertThat(ask(() -> client.jobs(JobFilter.ALL).all().value().items()))
          .extracting(JobView::id)
          .containsExactlyInAnyOrderElementsOf(jobs);
      checkAgainstWitnesses(processes, client, jobs);
      assertThat(processes.log()).noneMatch(line -> line.contains("Exception"));
    }
  }

  private static <T> T ask(Supplier<T> request) {
    try {
      return new Retries(_ -> {}, CandorProcess.PATIENCE).ask(request);
    } catch (InterruptedException interrupted) {
      throw new IllegalStateException(interrupted);
    }
  }

  private List<String> submitTheRest(CandorClient client, int round) {
    return IntStream.range(1, JOBS_PER_FAULT).mapToObj(job -> submit(client, round, job)).toList();
  }

  private String submit(CandorClient client, int round, int index) {
    String name = "round-%d-%d".formatted(round, index);
    String file = job(name, index % 2 == 0 ? "stop" : "keep", round);
    return ask(() -> client.submit(file, folder, name).value().getFirst().id());
  }

  private void awaitSuccess(ProcessCluster processes, CandorClient client, String job) {
    Supplier<JobState> state =
        () -> ask(() -> client.awaitJob(job, Duration.ofSeconds(5))).value().state();
    processes.await("the end of job " + job, () -> state.get().hasEnded());
    assertThat(state.get()).as("job " + job).isEqualTo(JobState.SUCCEEDED);
  }

  private void checkAgainstWitnesses(
      ProcessCluster processes, CandorClient client, List<String> jobs) {
    Set<String> succeeded = new HashSet<>();
    Set<String> lost = new HashSet<>();
    for (String job : jobs) {
      List<AttemptView> attempts =
          ask(() -> client.attempts(job, null, null).all().value().items());
      assertThat(attempts)
          .as("job " + job)
          .filteredOn(attempt -> attempt.termination() != Termination.NODE_LOST)
          .allMatch(attempt -> attempt.termination() == Termination.SUCCEEDED)
          .extracting(AttemptView::task)
          .hasSize(TASKS_PER_JOB)
          .doesNotHaveDuplicates();
      for (AttemptView attempt : attempts) {
        (attempt.termination() == Termination.SUCCEEDED ? succeeded : lost)
            .add("%s %d %d %s".formatted(job, attempt.task(), attempt.attempt(), attempt.node()));
      }
    }
    Map<String, Long> starts =
        processes.lines("started").stream()
            .collect(Collectors.groupingBy(line -> line, Collectors.counting()));
    Set<String> finished = new HashSet<>(processes.lines("finished"));
    assertThat(starts.entrySet()).as("started twice").noneMatch(start -> start.getValue() > 1);
    assertThat(starts.keySet())
        .as("started, and not in history")
        .allMatch(start -> succeeded.contains(start) || lost.contains(start));
    assertThat(succeeded).as("a success that no task saw").allMatch(finished::contains);
    assertThat(processes.lines("twice")).as("ran beside the attempt that it replaced").isEmpty();
    System.out.printf(
        "%d faults; %d tasks succeeded, once each; %d attempts ended as node_lost%n",
        FAULTS, succeeded.size(), lost.size());
  }
}
