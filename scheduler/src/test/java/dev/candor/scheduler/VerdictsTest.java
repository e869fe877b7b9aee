package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.event.Event;
import dev.candor.model.node.NodeState;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.TaskProgress;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whose fault a failure was, and what follows. */
class VerdictsTest {

  private static Rig cluster(String config) {
    return new Rig(config).unaudited().node("good", "cpu=4").node("sick", "cpu=1");
  }

  /** Every task on the sick node fails after 20 ms, and every other succeeds after 3 s. */
  private static void play(Rig rig, Predicate<Attempt> fails) {
    while (!rig.tables.jobs.isEmpty()) {
      Attempt next =
          rig.tables.attempts.values().stream()
              .map(LiveState.LiveAttempt::attempt)
              .min(Comparator.comparingLong(attempt -> end(attempt, fails)))
              .orElse(null);
      rig.after((next == null ? 1_000 : Math.max(0, end(next, fails) - rig.now)) + "ms");
      if (next != null) {
        rig.end(next.id(), fails.test(next) ? Termination.FAILED : Termination.SUCCEEDED);
      }
    }
  }

  private static long end(Attempt attempt, Predicate<Attempt> fails) {
    return attempt.startedAt() + (fails.test(attempt) ? 20 : 3_000);
  }

  private static boolean onSick(Attempt attempt) {
    return attempt.node().equals("sick");
  }

  private static void failThrice(Rig rig) {
    for (int failure = 0; failure < 3; failure++) {
      rig.after("1s")
          .end(
              rig.attempts("sweep").stream()
                  .filter(VerdictsTest::onSick)
                  .findFirst()
                  .orElseThrow()
                  .id(),
              Termination.FAILED);
    }
  }

  private static List<Blame> blames(Rig rig) {
    return rig.tables.verdicts.values().stream().map(Verdict::blame).toList();
  }

  @ParameterizedTest
  @CsvSource({"true, 0, 3, unknown", "true, 1, 0, node", "false, 0, 192, unknown"})
  void aBlackHoleTakesFewTasks(boolean blame, int retries, int lost, String verdict) {
    Rig rig = cluster("blame_nodes: " + blame).submit("sweep", "count: 200, retries: " + retries);
    play(rig, VerdictsTest::onSick);

    assertThat(rig.status("sweep").tasks().failed()).isEqualTo(lost);
    assertThat(blames(rig).getFirst().code()).isEqualTo(verdict);
    assertThat(rig.tables.nodes.get("sick").state())
        .as("one user takes no node out")
        .isEqualTo(NodeState.UP);
  }

  @Test
  void aJobSaysWhatItAvoidsAcrossARestartAndTakesItBackWhenItMust() {
    Rig rig =
        new Rig("{}").node("good", "cpu=4").node("sick", "cpu=1").submit("sweep", "count: 20");
    failThrice(rig);
    assertThat(rig.restart("1s").standing("sweep"))
        .contains("for now it avoids sick, where its tasks failed repeatedly");
    assertThat(rig.nodesOf("sweep")).doesNotContain("sick");

    assertThat(rig.after("10m").nodesOf("sweep")).contains("sick");
    failThrice(rig);
    assertThat(rig.nodesOf("sweep")).doesNotContain("sick");
    assertThat(rig.step(s -> s.resume("sick", "ops", rig.now)).nodesOf("sweep")).contains("sick");
    rig.after("1s")
        .end(
            rig.attempts("sweep").stream()
                .filter(VerdictsTest::onSick)
                .findFirst()
                .orElseThrow()
                .id(),
            Termination.SUCCEEDED);
    assertThat(blames(rig)).doesNotContain(Blame.JOB);
    failThrice(rig);
    assertThat(rig.nodesOf("sweep")).doesNotContain("sick");
    assertThat(rig.step(s -> s.drain("good", null, "ops", rig.now)).nodesOf("sweep"))
        .contains("sick");
  }

  @Test
  void twoUsersSuspendANodeWhichIsTriedAgainLater() {
    Rig rig = cluster("{}").submitAs("ann", "one", "count: 30").submitAs("bob", "two", "count: 30");
    play(rig, VerdictsTest::onSick);

    assertThat(rig.tables.nodes.get("sick").message())
        .startsWith("taken out of service for 30m: 6 attempts of 2 users failed there")
        .contains("2.");
    assertThat(blames(rig)).hasSize(6).containsOnly(Blame.NODE);
    assertThat(rig.restart("1s").submit("late", "only_nodes: [sick]").standing("late"))
        .startsWith("nodes_unavailable")
        .contains("6 attempts of 2 users");
    assertThat(rig.why("late").outlook()).isEqualTo(WhyView.Outlook.WAITING_HELPS);
    assertThat(rig.after("30m").standing("late")).isEqualTo("running");
  }

  @Test
  void aCauseThatHitsEveryNodeTakesNoneOut() {
    Rig rig = cluster("{}").node("third", "cpu=2");
    IntStream.range(0, 8).forEach(user -> rig.submitAs("user" + user, "job" + user, "count: 20"));
    play(rig, attempt -> attempt.startedAt() > 5_000);

    assertThat(rig.events(Event.NodeChanged.class))
        .allMatch(change -> change.node().state() == NodeState.UP);
    assertThat(blames(rig)).isNotEmpty().doesNotContain(Blame.NODE);
  }

  @Test
  void aRetryPrefersAnotherNodeAndAFailureThereTooIsTheJobs() {
    Rig rig =
        new Rig("{}").node("small", "cpu=1").node("large", "cpu=8").submit("bug", "retries: 1");
    List<String> first = rig.nodesOf("bug");
    rig.after("1s").end("bug", Termination.FAILED);
    assertThat(blames(rig)).containsExactly(Blame.UNKNOWN);

    assertThat(rig.after("10s").nodesOf("bug")).hasSize(1).isNotEqualTo(first);
    assertThat(blames(rig.after("1s").end("bug", Termination.FAILED)))
        .containsExactly(Blame.JOB, Blame.JOB);
  }

  @Test
  void anotherJobsSuccessClearsTheNode() {
    Rig rig = Rig.withNode("{}", "cpu=1").submit("bug", "").submitAs("bob", "fine", "");
    rig.after("1s").end("bug", Termination.FAILED).after("1s").end("fine", Termination.SUCCEEDED);

    assertThat(rig.tables.verdicts.values())
        .containsExactly(
            new Verdict(
                Blame.JOB,
                "another job has since started on n and succeeded; the job has not run on another node",
                false));
  }

  @Test
  void aFailedCheckCostsNoRetryAndNoShare() {
    Rig rig = Rig.withNode("{}", "cpu=1").submit("train", "").after("20h");
    assertThat(rig.queue("default").standing()).isGreaterThan(1.05);

    rig.step(s -> s.nodeFault("n", "GPU 0 has gone", rig.now)).end("train", Termination.FAILED);
    assertThat(rig.tables.verdicts.values())
        .containsExactly(
            new Verdict(
                Blame.NODE, "a check of n failed at about that time: GPU 0 has gone", true));
    assertThat(rig.queue("default").standing()).isCloseTo(0, Offset.offset(1e-9));
    assertThat(rig.step(s -> s.nodeFault("n", null, rig.now)).standing("train"))
        .isEqualTo("running");
  }

  @Test
  void aFailedCheckStillExcusesAfterARestart() {
    Rig rig = Rig.withNode("{}", "cpu=1").submit("train", "").after("1h");
    rig.step(s -> s.nodeFault("n", "no /data", rig.now))
        .restart("1s")
        .end("train", Termination.FAILED);
    assertThat(blames(rig)).containsExactly(Blame.NODE);
  }

  @Test
  void aCheckThatFailsSoonAfterGivesTheRetryBackButAnOldFaultProvesNothing() {
    Rig rig =
        Rig.withNode("{}", "cpu=2")
            .submit("early", "retries: 1, retry_delay: 1h")
            .submit("late", "")
            .after("1s");
    rig.end("early", Termination.FAILED)
        .after("1m")
        .step(s -> s.nodeFault("n", "no /data", rig.now));
    rig.after("11m").end("late", Termination.FAILED);

    assertThat(rig.tables.verdicts.values())
        .extracting(Verdict::blame, Verdict::excused)
        .containsExactly(Tuple.tuple(Blame.NODE, true), Tuple.tuple(Blame.UNKNOWN, false));
    assertThat(rig.tables.tasks.values()).extracting(TaskProgress::failures).containsExactly(0);
  }

  @Test
  void aGangsMemberIsExcusedByACheckOfAnothersNode() {
    Rig rig =
        new Rig("{}")
            .node("a", "cpu=1")
            .node("b", "cpu=1")
            .submit("gang", "gang: true, count: 2")
            .after("1h");
    rig.step(s -> s.nodeFault(rig.nodesOf("gang").getLast(), "link down", rig.now))
        .end("gang", Termination.FAILED)
        .obeyStops();

    assertThat(rig.standing("gang")).startsWith("nodes_unavailable");
    assertThat(rig.queue("default").standing()).isCloseTo(0, Offset.offset(1e-9));
  }

  @ParameterizedTest
  @CsvSource({"70", "150"})
  void aShortOutageIsNotBlamedOnTheNodesThatTheJobThenAvoids(long millis) {
    Rig rig = new Rig("{}").unaudited();
    IntStream.range(0, 4).forEach(node -> rig.node("n" + node, "cpu=2"));
    long from = rig.submit("sweep", "count: 700, retries: 9, retry_delay: 1s").now + 240_000;
    play(rig, attempt -> attempt.startedAt() >= from && attempt.startedAt() < from + millis);
    assertThat(blames(rig)).isNotEmpty().doesNotContain(Blame.NODE);
  }
}
