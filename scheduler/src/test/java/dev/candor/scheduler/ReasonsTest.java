package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.model.api.NodeCause;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReasonsTest {
  @Test
  void aQueueLimitNamesQueueResourceUseLimitAndRequest() {
    Rig rig = Rig.withNode("queues: {lab: {max: {cpu: 8, memory: 4Gi}}}", "cpu=8,memory=32Gi");
    rig.submit("a", "queue: lab, resources: {memory: 3Gi}")
        .submit("b", "queue: lab, resources: {memory: 2Gi}");

    assertThat(rig.standing("b"))
        .isEqualTo(
            "queue_limit: it needs 2 GiB of memory, but queue lab has a limit of 4 GiB, with 3 GiB in use");
    assertThat(rig.why("b").blockers()).containsExactly("1");
  }

  @Test
  void theNumbersFollowTheFactsWhileTheReasonStays() {
    Rig rig =
        Rig.withNode("{}", "cpu=4")
            .submit("small", "count: 4")
            .submit("large", "resources: {cpu: 3}");
    assertThat(rig.standing("large"))
        .endsWith("it needs 3 CPUs, but the one node that it can use has none of its 4 CPUs free");

    rig.after("5s").end("small", Termination.SUCCEEDED);

    assertThat(rig.standing("large"))
        .endsWith(
            "it needs 3 CPUs, but the one node that it can use has only 1 of its 4 CPUs free");
    assertThat(rig.status("large").waiting().since()).isZero();
  }

  @Test
  void busyDownAndTooSmallDiffer() {
    Rig rig = new Rig("{}").node("n1", "cpu=4", "id=n1").node("n2", "cpu=4", "id=n2");
    rig.step(s -> s.nodeLost("n2", "silent", 0)).submit("first", "resources: {cpu: 4}");
    rig.submit("busy", "node_selector: {id: n1}")
        .submit("down", "node_selector: {id: n2}")
        .submit("small", "node_selector: {id: n1}, resources: {cpu: 5}");
    rig.submit("exotic", "resources: {fpga: 1}").submit("nowhere", "node_selector: {id: n9}");

    assertThat(rig.standing("busy")).startsWith("resources: ");
    assertThat(rig.standing("down"))
        .isEqualTo("nodes_unavailable: it needs a node that is out of service: n2 is down");
    assertThat(rig.standing("small"))
        .isEqualTo("no_matching_node: it asks for 5 CPUs, but the largest matching node has 4");
    assertThat(rig.standing("exotic"))
        .isEqualTo("no_matching_node: it asks for 1 unit of fpga, but no node has any");
    assertThat(rig.standing("nowhere"))
        .isEqualTo("no_matching_node: no node has the label id=n9 (2 nodes checked)");
  }

  @Test
  void everyNodeIsCountedUnderOneCause() {
    Rig rig =
        new Rig("{}")
            .node("full", "cpu=1", "os=linux")
            .node("drained", "cpu=1", "os=linux")
            .node("other", "cpu=1", "os=bsd");
    rig.step(s -> s.drain("drained", null, "ops", 0))
        .submit("a", "node_selector: {os: linux}")
        .submit("b", "node_selector: {os: linux}");

    assertThat(rig.why("b").nodes())
        .containsOnly(
            entry(NodeCause.BUSY, 1),
            entry(NodeCause.DRAINING, 1),
            entry(NodeCause.NOT_MATCHING, 1));
  }

  @Test
  void fragmentationSaysHowMuchIsFreeAndHowMuchInOnePlace() {
    Rig rig =
        new Rig("{}")
            .node("a", "cpu=8")
            .node("b", "cpu=8")
            .submit("sitters", "count: 2, resources: {cpu: 5}")
            .submit("four", "resources: {cpu: 4}");

    assertThat(rig.standing("four"))
        .isEqualTo(
            "fragmentation: it needs 4 CPUs on one node; 6 are free on the 2 nodes that it can use, but no node has more than 3");
  }

  @Test
  void aPercentageLimitThatIsTooLowIsNamedAsPermanent() {
    Rig rig =
        Rig.withNode("queues: {default: {max: 10%}}", "cpu=10,memory=10Gi")
            .submit("a", "resources: {memory: 2Gi}");

    assertThat(rig.standing("a"))
        .endsWith("in use; it can never start unless the max of queue default is raised");
    assertThat(rig.inspect().warnings(1))
        .containsExactly(
            "it can never start as things stand: it asks for 2 GiB of memory, but the max of queue default is 1 GiB");
  }

  @Test
  void aJobBehindADependencyIsStillWarnedThatItCanNeverStart() {
    Rig rig =
        Rig.withNode("{}", "cpu=2")
            .submit("first", "")
            .submit("huge", "after: 1, resources: {cpu: 9}");

    assertThat(rig.standing("huge")).isEqualTo("dependency: job 1 (first) must succeed first");
    assertThat(rig.inspect().warnings(2))
        .singleElement()
        .asString()
        .contains("never start", "9 CPUs");
    assertThat(rig.why("huge").outlook()).isEqualTo(WhyView.Outlook.NEVER);
    assertThat(rig.why("huge").obstacles())
        .extracting(WhyView.Obstacle::reason)
        .containsExactly(WaitReason.NO_MATCHING_NODE);
    assertThat(rig.inspect().warnings(1)).isEmpty();
  }

  @Test
  void aReservationNamesTheJobAndTheMomentOnJobAndNode() {
    Rig rig =
        new Rig("{}")
            .node("n1", "cpu=1")
            .node("n2", "cpu=1")
            .submit("busy", "time_limit: 100s")
            .submit("ring", "gang: true, count: 2");
    rig.after("1s").submit("long", "time_limit: 500s");

    assertThat(rig.standing("long"))
        .isEqualTo(
            "reserved: it fits, but the room is kept for job 2 (ring), which is to start by 1970-01-01T00:01:40Z (in 1m39s)");
    assertThat(rig.status("long").waiting().forJob()).isEqualTo(2);
    assertThat(rig.why("long").blockers()).containsExactly("1", "2");
    assertThat(rig.why("long").nodes())
        .containsOnly(entry(NodeCause.BUSY, 1), entry(NodeCause.RESERVED, 1));
    assertThat(rig.inspect().nodes().getLast().view().reserved())
        .isEqualTo(
            new NodeView.Reserved("2", Instant.ofEpochSecond(100), Resources.parse("cpu=1")));
  }

  @Test
  void whyNamesTheServiceBehindWhichNoRoomIsKept() {
    Rig rig =
        Rig.withNode("{}", "cpu=4")
            .submit("dashboard", "service: true")
            .submit("whole", "resources: {cpu: 4}");

    assertThat(rig.why("whole").notes())
        .containsExactly(
            "no room is kept for it, because what is in its way may never end: job 1 (dashboard) is a service");
  }

  @Test
  void positionCountsTheJobsAhead() {
    Rig rig =
        Rig.withNode("{}", "cpu=1")
            .submit("a", "")
            .submit("b", "")
            .submit("c", "")
            .submit("urgent", "priority: 1");

    assertThat(Stream.of("urgent", "b", "c").map(job -> rig.why(job).position()))
        .containsExactly(1, 2, 3);
  }

  @Test
  void aJobOfSeveralGroupsGivesTheFirstReasonThatHolds() {
    Rig rig =
        Rig.withNode("{}", "cpu=1")
            .submit("mixed", "groups: {plain: {count: 2}, fancy: {resources: {gpu: 1}}}");

    assertThat(rig.attempts("mixed")).hasSize(1);
    assertThat(rig.standing("mixed"))
        .isEqualTo("no_matching_node: group fancy: it asks for 1 GPU, but no node has any");
  }

  @Test
  void secondsPerReasonSurviveARestartAndNameTheDowntime() {
    Rig rig = Rig.withNode("{}", "cpu=1").submit("a", "").submit("b", "").after("10s");
    rig.step(s -> s.hold(2, "ann", rig.now))
        .after("5s")
        .restart("7s")
        .after("1s")
        .step(s -> s.release(2, true, rig.now))
        .after("2s");

    assertThat(rig.status("b").waited().seconds())
        .containsOnly(
            entry(WaitReason.RESOURCES, 12.0),
            entry(WaitReason.HELD, 6.0),
            entry(WaitReason.SCHEDULER_DOWN, 7.0));
  }

  @Test
  void aChangeOfReasonIsOneRowHoweverManyUsersAndQueuesWait() {
    Rig rig = Rig.withNode("queues: {default: , other: }", "cpu=1").submit("runs", "count: 1");
    for (int user = 0; user < 20; user++) {
      rig.submitAs("user" + user, "job" + user, "queue: " + (user % 2 == 0 ? "default" : "other"));
    }
    // The first to wait was alone, and falls in with the others at their first change.
    rig.step(s -> s.drain("n", null, "ops", 0)).step(s -> s.resume("n", "ops", 0));
    rig.after("5s").events.clear();

    rig.step(s -> s.drain("n", null, "ops", rig.now));

    assertThat(rig.events(Event.ReasonChanged.class))
        .singleElement()
        .extracting(Event.ReasonChanged::jobs)
        .isEqualTo(20);
    assertThat(rig.events(Event.SharedClockChanged.class)).hasSize(1);
    assertThat(rig.events(Event.ClockSaved.class)).isEmpty();
    assertThat(rig.after("2s").restart("1s").status("job7").waited().seconds())
        .containsOnly(
            entry(WaitReason.RESOURCES, 5.0),
            entry(WaitReason.NODES_UNAVAILABLE, 2.0),
            entry(WaitReason.SCHEDULER_DOWN, 1.0));
  }

  @Test
  void aChangeOfReasonIsOneEventAndOneRowHoweverManyJobsWait() {
    Rig rig =
        Rig.withNode("{}", "cpu=1")
            .submitFile("ann", "jobs: [" + "{command: work},".repeat(50) + "]");
    rig.events.clear();

    rig.step(s -> s.drain("n", null, "ops", 0));

    assertThat(rig.events(Event.ReasonChanged.class))
        .singleElement()
        .extracting(Event.ReasonChanged::jobs)
        .isEqualTo(49);
    assertThat(rig.events(Event.ClockSaved.class)).hasSize(1);
    assertThat(rig.events(Event.JobSaved.class)).isEmpty();
    assertThat(rig.restart("1s").events(Event.JobSaved.class)).isEmpty();
  }

  @Test
  void passesThatChangeNothingSayNothing() {
    Rig rig = Rig.withNode("{}", "cpu=1").submit("a", "").submit("b", "");

    for (int second = 1; second <= 10_000; second++) {
      assertThat(rig.scheduler.pass(second * 1_000L)).isEmpty();
    }
    assertThat(rig.scheduler.nextPass()).isEmpty();
  }
}
