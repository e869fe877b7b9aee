package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.attempt.Termination;
import dev.candor.model.budget.BudgetView;
import dev.candor.model.job.JobChange;
import dev.candor.scheduler.explain.RemedyCandidate;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class BudgetsTest {
  private static final String MONTHLY =
      "queues: {default: {budget: {hours: {gpu: 10}, per: month}}}";
  private static final String EIGHT_HOURS = "resources: {gpu: 2}, time_limit: 4h";

  private static Rig rig(String config) {
    Rig rig = new Rig(config);
    rig.origin = Instant.parse("2027-01-30T00:00:00Z").toEpochMilli();
    return rig.node("n", "cpu=8,gpu=4");
  }

  private static BudgetView budget(Rig rig) {
    return rig.queue("default").budgets().getLast();
  }

  private static double spentHours(Rig rig) {
    return budget(rig).spent().get("gpu").doubleValue() / 3_600;
  }

  @Test
  void freeGraceIsAtMostATenthOfTheLimitAndWhatNoBudgetNamesIsFree() {
    Rig rig =
        rig(MONTHLY)
            .submit("free", "grace: 1h")
            .submit("brief", "resources: {gpu: 1}, time_limit: 10s")
            .submit("long", EIGHT_HOURS + ", grace: 20m");

    assertThat(rig.standing("free")).isEqualTo("running");
    assertThat(rig.status("brief").job().spec().options().grace()).hasSeconds(1);
    assertThatThrownBy(() -> rig.submit("sly", "resources: {gpu: 1}, time_limit: 10s, grace: 1h"))
        .hasMessageContaining("at most a tenth of the time limit, so at most 1s");
    assertThatThrownBy(
            () ->
                rig.step(
                    scheduler ->
                        scheduler.update(
                            rig.id("long"),
                            JobChange.parse("time_limit: 1m"),
                            "ann",
                            false,
                            rig.now)))
        .hasMessageContaining("ten times the job's grace period");
  }

  @Test
  void aJobStartsOnceItsLimitFitsAndWhatIsNotUsedComesBack() {
    Rig rig =
        rig(MONTHLY)
            .submit("first", EIGHT_HOURS)
            .submit("second", EIGHT_HOURS)
            .submit("no GPU", "time_limit: 9h");

    assertThat(rig.standing("second"))
        .startsWith(
            "budget: running to its time limit would cost 8 gpu-hours, but queue default has 2 left of its budget of 10 a month;"
                + " running tasks hold 8 more, and give back what they do not use; the budget is renewed at ")
        .endsWith("(in 2d)");
    assertThat(rig.standing("no GPU")).isEqualTo("running");
    assertThat(rig.inspect().remedyCandidates(rig.id("second")))
        .contains(new RemedyCandidate.Shorten(Duration.ofHours(1)));

    rig.after("30m").restart("0s");
    assertThat(budget(rig).runsOutAt()).isEqualTo(Instant.EPOCH.plus(Duration.ofHours(5)));
    rig.end("first", Termination.SUCCEEDED);
    assertThat(rig.standing("second")).isEqualTo("running");
    assertThat(spentHours(rig)).isEqualTo(1);
  }

  @Test
  void theNextPeriodStartsWhatWaitsAndIsNotChargedForTheLast() {
    Rig rig = rig(MONTHLY).after("47h").submit("first", EIGHT_HOURS).submit("second", EIGHT_HOURS);

    rig.after("59m");
    assertThat(rig.standing("second")).startsWith("budget");
    rig.after("2m");
    assertThat(rig.attempts("second").getFirst().startedAt())
        .isEqualTo(Duration.ofDays(2).toMillis());
    assertThatThrownBy(() -> update(rig, "first", "5h"))
        .hasMessageContaining("started in an earlier period");
    assertThat(spentHours(rig.end("first", Termination.SUCCEEDED).restart("0s"))).isZero();
  }

  private static void update(Rig rig, String job, String limit) {
    rig.step(
        s -> s.update(rig.id(job), JobChange.parse("time_limit: " + limit), "ops", true, rig.now));
  }

  @Test
  void noChangeOfALimitGetsRoundIt() {
    Rig rig = rig(MONTHLY).submit("job", EIGHT_HOURS);

    assertThatThrownBy(() -> update(rig, "job", "6h"))
        .hasMessageContaining(
            "that would cost another 4 gpu-hours, but queue default has 2 left of its budget of 10 a month");
    update(rig, "job", "5h");
    rig.after("3h").cancel("job");
    assertThatThrownBy(() -> update(rig, "job", "1s")).hasMessageContaining("has run for 3h");
    assertThat(spentHours(rig.after("3h").obeyStops())).as("the grace is free").isEqualTo(10);
  }

  @Test
  void aJobNeedsALimitAndHearsIfItCanNeverFit() {
    Rig rig =
        rig("{}")
            .submit("filler", "resources: {gpu: 4}")
            .submit("old", "resources: {gpu: 1}")
            .configure(MONTHLY);

    assertThat(rig.standing("old"))
        .startsWith("budget: it has no time limit, and the budget of queue default requires one");
    assertThatThrownBy(() -> rig.submit("endless", "resources: {gpu: 1}"))
        .hasMessageContaining("queue default has a budget");
    assertThat(
            rig.submit("huge", "resources: {gpu: 4}, time_limit: 3h")
                .inspect()
                .warnings(rig.id("huge")))
        .containsExactly(
            "it can never start as things stand: running to its time limit would cost 12 gpu-hours, but the budget of queue default has only 10 a month");
  }

  @Test
  void aPreemptionIsChargedUpToTheLastCheckpoint() {
    Rig rig =
        rig(MONTHLY + "\npreemption: {rules: [priority]}")
            .submit("low", "resources: {gpu: 4}, time_limit: 2h")
            .after("15m");
    rig.step(s -> s.checkpointed(rig.attempts("low").getFirst().id(), rig.now)).after("45m");

    rig.submit("high", "resources: {gpu: 1}, time_limit: 1h, priority: 1").after("1m").obeyStops();

    assertThat(rig.standing("high")).isEqualTo("running");
    assertThat(spentHours(rig)).isEqualTo(1);
  }

  @Test
  void aLateVerdictOnTheNodeGivesBackTheWholeGangsRun() {
    Rig rig =
        rig(MONTHLY)
            .submit("gang", "gang: true, count: 2, resources: {gpu: 1}, time_limit: 2h")
            .after("1h");

    assertThat(spentHours(rig.end("gang", Termination.FAILED).obeyStops())).isEqualTo(2);
    assertThat(spentHours(rig.step(s -> s.nodeFault("n", "its GPU is gone", rig.now)))).isZero();
  }

  @Test
  void aReservationKeepsItsBudgetFromThoseBehind() {
    Rig rig =
        rig(MONTHLY)
            .submit("running", "resources: {gpu: 1}, time_limit: 1h")
            .submit("wide", "resources: {gpu: 4}, time_limit: 2h")
            .submit("short", "resources: {gpu: 3}, time_limit: 50m");

    assertThat(rig.standing("short"))
        .startsWith("reserved: it fits, but what queue default may still use is kept for job 2");
  }

  @Test
  void eachUserHasTheirOwnAndASlipInTheFileWipesNone() {
    String config =
        "queues: {default: {user_budget: {hours: {gpu: 8}, per: once}, users: {'@staff': {budget: {hours: {gpu: 20}, per: once}}}}}";
    Rig rig =
        rig(config).submit("first", EIGHT_HOURS).after("4h").end("first", Termination.TIMED_OUT);
    rig.configure("{}")
        .restart("400d")
        .configure(config)
        .submit("second", EIGHT_HOURS)
        .submitAs("bob", "bob's", EIGHT_HOURS);

    assertThat(rig.standing("bob's")).isEqualTo("running");
    assertThat(rig.standing("second"))
        .endsWith(
            "has 0 left of its budget of 8 in all; it can never start unless the user_budget of queue default is raised");
    assertThat(rig.attest("ann", "staff").standing("second")).isEqualTo("running");
    assertThat(rig.queue("default").budgets())
        .extracting(BudgetView::user)
        .containsExactly("*", "@staff", "ann", "bob");
  }

  @Test
  void aClockThatIsSetBackGivesNothingBack() {
    Rig rig =
        rig(MONTHLY)
            .after("3d")
            .submit("first", EIGHT_HOURS)
            .after("4h")
            .end("first", Termination.SUCCEEDED);

    rig.step(s -> s.setClockOffset(-Duration.ofDays(5).toMillis()));

    assertThat(spentHours(rig)).isEqualTo(8);
  }
}
