package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.constraint.NeighbourRule;
import dev.candor.model.constraint.NodeRule;
import dev.candor.model.constraint.Preference;
import dev.candor.model.constraint.Requirement;
import dev.candor.model.event.Event;
import dev.candor.model.job.Constraints;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.pod.Application;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.TaskProgress;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** As {@link InvariantsTest}, with the commands of Kubernetes. */
class PodInvariantsTest {
  private static final int STEPS = 150;
  private static final List<String> NODES = List.of("a0", "a1", "b0", "b1");
  private static final String PORT = "port";
  private static final List<Constraints> CONSTRAINTS =
      List.of(
          Constraints.NONE,
          Constraints.NONE,
          Constraints.blocked(WaitReason.GATED, "it has a gate"),
          minding(NeighbourRule.apart("its port", NeighbourRule.NODE, PORT)),
          minding(new NeighbourRule(NeighbourRule.Kind.NEAR, "its affinity", "zone", "near", null)),
          minding(
              new NeighbourRule(
                  NeighbourRule.Kind.SPREAD,
                  "its spread",
                  "zone",
                  "spread",
                  new NeighbourRule.Spread(1, 0, true, false))),
          new Constraints(
              null,
              List.of(),
              List.of(),
              List.of(),
              List.of("shy"),
              false,
              List.of(
                  new Preference(1, null, NeighbourRule.apart("its wish", "zone", "shy")),
                  new Preference(
                      5, NodeRule.byName(Requirement.Operator.IN, List.of("b1")), null))));

  private final Rig rig =
      new Rig(
          """
          preemption: {rules: [guarantee, priority, fair_share, defragmentation], after: 1s}
          queues:
            owners: {guarantee: {cpu: 8}}
            guests: {max: {cpu: 12}}
          """);
  private Random random;

  static LongStream seeds() {
    // In 12, a gang has one member that awaits a retry, and one that is gated.
    return LongStream.concat(LongStream.rangeClosed(1, Long.getLong("seeds", 6)), LongStream.of(12))
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void holdThroughoutAndNothingIsLeftBehind(long seed) throws IOException {
    random = new Random(seed);
    NODES.forEach(this::connect);
    catchUp();
    for (int step = 0; step < STEPS; step++) {
      play();
      if (seed % 2 == 0 && step % 25 == 10) {
        rig.window("nodes: [%s], from: %ss, for: 20s".formatted(any(NODES), 5 * random.nextInt(3)));
      }
      checkTasks();
    }
    assertThat(rig.events(Event.AttemptStarted.class)).isNotEmpty();

    List.copyOf(rig.tables.jobs.keySet())
        .forEach(id -> rig.step(s -> s.cancel(id, "ann", rig.now)));
    rig.obeyStops();

    rig.transcript.save("pods-" + seed);
    assertThat(rig.tables.jobs).isEmpty();
    assertThat(rig.tables.tasks).isEmpty();
    assertThat(rig.inspect().nodes()).allMatch(node -> node.reserved() == null);
  }

  @Test
  void aPodThatTakesItsPlaceCountsStoppingPodsAgainstTheLimit() {
    rig.configure("queues: {guests: {max: {pods: 2}}}");
    NODES.forEach(this::connect);
    catchUp();
    random = new Random(1);
    GroupSpec member = group("member", 1, Constraints.NONE);
    open(
        new Application("declared", 0, List.of(2), Duration.ofMinutes(1)),
        "guests",
        List.of(member.withCount(0), member));
    AttemptId first = any(rig.tables.attempts.keySet());
    rig.step(s -> s.pods(rig.now).stop(first, new Stop(Termination.REMOVED, "deleted", null)));
    open(Application.plain("plain"), "guests", List.of(member));

    rig.step(s -> s.pods(rig.now).add(first.job(), member, "second"));

    assertThat(rig.tables.attempts).hasSize(2);
    assertThat(rig.inspect().status(first.job()).orElseThrow().waiting().reason())
        .isEqualTo(WaitReason.QUEUE_LIMIT);
  }

  private void play() {
    Collection<Job> jobs = rig.tables.jobs.values();
    Collection<TaskProgress> tasks = rig.tables.tasks.values();
    Collection<AttemptId> attempts = rig.tables.attempts.keySet();
    switch (random.nextInt(23)) {
      case 0, 1, 2 -> open();
      case 3, 4, 5, 6, 7, 8 -> on(jobs, (pods, job) -> pods.add(job.id(), kind(1), "pod"));
      case 9 -> on(tasks, (pods, task) -> pods.change(task.job(), task.task(), kind(1)));
      case 10 -> on(tasks, (pods, task) -> pods.withdraw(task.job(), task.task()));
      case 11 -> on(attempts, (pods, id) -> pods.undo(id, "the bind failed"));
      case 12 -> on(attempts, Pods::spare);
      case 13 -> on(jobs, (pods, job) -> pods.disband(job.id()));
      case 14 -> on(jobs, (_, job) -> rig.scheduler.cancel(job.id(), "ann", rig.now));
      case 15, 16 -> {
        if (!attempts.isEmpty()) {
          rig.end(any(attempts), any(List.of(Termination.SUCCEEDED, Termination.FAILED)));
        }
      }
      case 17 -> rig.obeyStops();

      case 20 -> on(jobs, (pods, job) -> pods.setQuorum(job.id(), 1 + random.nextInt(3)));
      case 18 -> {
        String node = any(NODES);
        rig.step(s -> s.nodeLost(node, "as the test says", rig.now));
        connect(node);
      }
      case 19 -> {
        rig.restart("0s");
        catchUp();
      }
      default -> rig.after(any(List.of("2s", "40s")));
    }
  }

  private void checkTasks() {
    List<String> portsOn = new ArrayList<>();
    for (TaskProgress task : rig.tables.tasks.values()) {
      Job job = rig.tables.jobs.get(task.job());
      Constraints constraints = job.spec().groups().get(task.group()).constraints();
      String node =
          rig.tables.attempts.values().stream()
              .map(LiveState.LiveAttempt::attempt)
              .filter(each -> each.id().job() == task.job() && each.id().task() == task.task())
              .map(Attempt::node)
              .findAny()
              .orElse(null);
      if (node != null) {
        assertThat(constraints.block()).isNull();
        portsOn.addAll(constraints.marks().contains(PORT) ? List.of(node) : List.of());
      } else if (rig.tables.progress.get(task.job()).cancellation() == null) {
        assertThat(rig.scheduler.pods(rig.now).reasons().of(task.job(), task.task())).isPresent();
      }
    }
    assertThat(portsOn).doesNotHaveDuplicates();
  }

  private void open() {
    Application application =
        any(
            List.of(
                Application.plain("plain"),
                new Application("quorum", 2, List.of(), Duration.ZERO),
                new Application("declared", 0, List.of(2), Duration.ofMinutes(1))));
    GroupSpec placeholder = group("member", 0, any(List.of(Constraints.NONE, CONSTRAINTS.get(3))));
    open(
        application,
        any(List.of("owners", "guests")),
        application.places().isEmpty() ? List.of(kind(1)) : List.of(placeholder, kind(1)));
  }

  private void open(Application application, String queue, List<GroupSpec> groups) {
    JobSpec spec =
        new JobSpec(
            application.key(),
            queue,
            groups,
            List.of(),
            Collections.emptySortedMap(),
            JobOptions.of(
                Map.of(
                    "service",
                    random.nextInt(5) == 0,
                    "priority",
                    random.nextInt(2),
                    "retry_delay",
                    "0s",
                    "on_disconnect",
                    "keep")),
            application);
    rig.step(s -> s.pods(rig.now).open(spec, new Submitter("ann", false, null), "pod"));
  }

  private GroupSpec kind(int count) {
    return group(any(List.of("", "member")), count, any(CONSTRAINTS));
  }

  private GroupSpec group(String name, int count, Constraints constraints) {
    return new GroupSpec(
        name,
        List.of(),
        count,
        Resources.parse("pods=1,cpu=" + (1 + random.nextInt(3))),
        Collections.emptySortedMap(),
        Collections.emptySortedMap(),
        null,
        random.nextBoolean() ? null : Duration.ofHours(1),
        0,
        null,
        constraints,
        null);
  }

  private static Constraints minding(NeighbourRule rule) {
    return new Constraints(null, List.of(), List.of(), List.of(rule), List.of(rule.mark()), false);
  }

  private void connect(String name) {
    NodeSpec spec =
        new NodeSpec(
            name,
            Resources.parse("cpu=4,pods=3"),
            new TreeMap<>(Map.of("zone", name.substring(0, 1))),
            "",
            NodeAbilities.KUBERNETES);
    rig.step(s -> s.nodeConnected(spec, rig.now));
  }

  private void catchUp() {
    rig.podsAreCurrent = true;
    rig.step(s -> s.pods(rig.now).inventory().setCurrent(true));
  }

  private <T> void on(Collection<T> candidates, BiConsumer<Pods, T> command) {
    if (!candidates.isEmpty()) {
      rig.step(s -> command.accept(s.pods(rig.now), any(candidates)));
    }
  }

  private <T> T any(Collection<T> candidates) {
    return List.copyOf(candidates).get(random.nextInt(candidates.size()));
  }
}
