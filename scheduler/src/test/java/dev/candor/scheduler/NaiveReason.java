package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.config.PoolConfig;
import dev.candor.model.config.QueueTerms;
import dev.candor.model.job.Constraints;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Topology;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.node.NodeState;
import dev.candor.model.pod.Application;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.TaskProgress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out why one job waits from the tables alone, by the manual's words and with no index. */
final class NaiveReason {
  private static final Predicate<Node> UP = node -> node.state() == NodeState.UP;

  private final Rig rig;
  private final Tables tables;
  private final Job job;
  private final JobProgress progress;
  private final NaiveLimits limits;
  private final QueueTerms terms;

  NaiveReason(Rig rig, Job job) {
    this.rig = rig;
    this.tables = rig.tables;
    this.job = job;
    this.progress = tables.progress.get(job.id());
    this.limits = new NaiveLimits(rig, job);
    this.terms = limits.queues.getLast().terms();
  }

  private boolean takesWholeNodes() {
    return terms.wholeNodes() || job.spec().options().exclusive();
  }

  void check(Wait wait) {
    if (job.spec().options().onePerNode()) {
      assertThat(own()).extracting(Attempt::node).doesNotHaveDuplicates();
    }
    WaitReason reason = wait.reason();
    String claim = "job %s waits as %s: %s".formatted(job.id(), reason, wait.message());
    if (reason == WaitReason.PREEMPTION || reason == WaitReason.DEFRAGMENTATION) {
      assertThat(progress.heldBy()).as(claim).isNull();
      assertThat(tables.attempts.values()).as(claim).anyMatch(this::isLeaving);
      return;
    }
    assertThat(ownReason().map(Set::of).orElseGet(this::reasonsOfAsks)).as(claim).contains(reason);
    if (reason == WaitReason.RESERVED) {
      Job holder = tables.jobs.get(wait.forJob());
      assertThat(
              rig.inspect().status(holder.id()).orElseThrow().waiting() != null
                  || holder.spec().application() != null
                  || tables.attempts.values().stream().anyMatch(this::isLeaving))
          .as(claim)
          .isTrue();
    }
  }

  private boolean isLeaving(LiveState.LiveAttempt live) {
    Attempt attempt = live.attempt();
    TaskProgress row = tables.tasks.get(List.of(attempt.id().job(), (long) attempt.id().task()));
    JobSpec spec = tables.jobs.get(attempt.id().job()).spec();
    Duration limit =
        spec.groups()
            .get(row == null ? spec.groupIndex(attempt.id().task()) : groupOf(spec, row))
            .timeLimit();
    return live.stop() != null
        || (limit != null && attempt.startedAt() + limit.toMillis() <= rig.now);
  }

  private static int groupOf(JobSpec spec, TaskProgress row) {
    return row.pod() == null ? spec.groupIndex(row.task()) : row.group();
  }

  private Optional<WaitReason> ownReason() {
    if (progress.heldBy() != null) {
      return Optional.of(WaitReason.HELD);
    }
    if ((job.spec().options().anyDependency()
            ? !isFree(0)
            : job.dependencies().stream()
                .anyMatch(
                    other ->
                        other.condition() != Dependency.Condition.EACH
                            && !tables.isMet(other, 0, rig.now)))
        || (readyGroups().isEmpty() && waitingRows().noneMatch(row -> row.readyAt() > rig.now))) {
      return Optional.of(WaitReason.DEPENDENCY);
    }
    if (job.spec().options().notBefore() != null
        && job.spec().options().notBefore().toEpochMilli() > rig.now) {
      return Optional.of(WaitReason.NOT_YET);
    }
    if (readyGroups().isEmpty()) {
      return Optional.of(WaitReason.RETRY_BACKOFF);
    }
    int quorum = isGathering() ? job.spec().application().quorum() : 0;
    return quorum > 1 && unblocked().size() < quorum
        ? Optional.of(WaitReason.GANG_INCOMPLETE)
        : Optional.empty();
  }

  private boolean isGathering() {
    Application application = job.spec().application();
    return application != null && application.formsGang() && progress.startedAt() == null;
  }

  private Stream<TaskProgress> waitingRows() {
    Set<Integer> running =
        own().stream().map(attempt -> attempt.id().task()).collect(Collectors.toSet());
    return tables.tasks.values().stream()
        .filter(row -> row.job() == job.id() && !running.contains(row.task()));
  }

  private boolean isFree(int task) {
    return tables.frees(job, task, rig.now);
  }

  /** The group of each ready task that has a row, and each group that has ready tasks with none. */
  private List<Integer> readyGroups() {
    return Stream.concat(
            waitingRows()
                .filter(row -> row.readyAt() <= rig.now && isFree(row.task()))
                .map(row -> groupOf(job.spec(), row)),
            tables.unbegun(job).filter(this::isFree).map(job.spec()::groupIndex).distinct())
        .toList();
  }

  private List<Integer> unblocked() {
    return readyGroups().stream()
        .filter(group -> group(group).constraints().block() == null)
        .toList();
  }

  /** What starts as one, each as the groups of its tasks. */
  private Stream<List<Integer>> asks() {
    if (job.spec().options().gang()) {
      return Stream.of(
          groups()
              .flatMap(group -> Collections.nCopies(group(group).count(), group).stream())
              .toList());
    }
    if (!isGathering()) {
      return readyGroups().stream().distinct().map(List::of);
    }
    Application application = job.spec().application();
    List<Integer> places = new ArrayList<>();
    for (int part = 0; part < application.places().size(); part++) {
      places.addAll(Collections.nCopies(application.places().get(part), part));
    }
    List<Integer> pods = new ArrayList<>();
    for (int pod : unblocked()) {
      Optional<Integer> part =
          groups()
              .limit(application.places().size())
              .filter(each -> group(each).name().equals(group(pod).name()))
              .findFirst();
      if (part.isPresent()
          ? places.remove(/* element */ part.get())
          : pods.size() < application.quorum()) {
        pods.add(pod);
      }
    }
    if (pods.isEmpty()) {
      pods.add((unblocked().isEmpty() ? readyGroups() : unblocked()).getFirst());
    }
    return Stream.of(Stream.concat(pods.stream(), places.stream()).sorted().toList());
  }

  /** The first in order among those of its asks. Of one ask, more than one may be true. */
  private Set<WaitReason> reasonsOfAsks() {
    List<NavigableSet<WaitReason>> all =
        asks().map(this::reasons).map(TreeSet::new).collect(Collectors.toList());
    WaitReason latest = Collections.min(all.stream().map(NavigableSet::last).toList());
    return all.stream()
        .flatMap(reasons -> reasons.headSet(latest, true).stream())
        .collect(Collectors.toSet());
  }

  private Set<WaitReason> reasons(List<Integer> ask) {
    List<Constraints> rules =
        ask.stream().map(group -> group(group).constraints()).filter(Objects::nonNull).toList();
    for (Constraints rule : rules) {
      if (rule.block() != null || !rig.podsAreCurrent) {
        return Set.of(rule.block() == null ? WaitReason.NODES_UNAVAILABLE : rule.block().reason());
      }
    }
    Map<Integer, NaiveRoom.Task> byGroup = new HashMap<>();
    List<NaiveRoom.Task> tasks =
        ask.stream().map(group -> byGroup.computeIfAbsent(group, this::task)).toList();
    if (!fit(tasks, _ -> true, false)) {
      return Set.of(WaitReason.NO_MATCHING_NODE);
    }
    if (job.spec().options().maxParallel() != null
        && own().size() >= job.spec().options().maxParallel()) {
      return Set.of(WaitReason.JOB_LIMIT);
    }
    if (job.spec().options().ramp()
        && own().size() >= 1L << Math.min(40, progress.succeeded() + rig.checkpointed(own()))) {
      return Set.of(WaitReason.RAMPING);
    }
    if (!affords(ask, tasks, Resources::least)) {
      return Set.of(WaitReason.BUDGET);
    }
    Set<WaitReason> reasons = pastBudgets(ask, tasks, rules);
    // Claims are in no table, and hold their time limits too.
    if (rig.budgets.binds(job)
        && (tables.attempts.values().stream().anyMatch(this::isLeaving)
            || (takesWholeNodes() && !affords(ask, tasks, Resources::plus)))) {
      reasons.add(WaitReason.BUDGET);
    }
    return reasons;
  }

  private boolean affords(
      List<Integer> ask, List<NaiveRoom.Task> tasks, BinaryOperator<Resources> combined) {
    return !rig.budgets.binds(job)
        || rig.budgets.affords(
            job,
            IntStream.range(0, ask.size())
                .mapToObj(
                    at ->
                        NaiveBudgets.cost(
                            total(List.of(tasks.get(at)), combined),
                            group(ask.get(at)).timeLimit()))
                .reduce(ResourceSeconds.NONE, ResourceSeconds::plus));
  }

  private Set<WaitReason> pastBudgets(
      List<Integer> ask, List<NaiveRoom.Task> tasks, List<Constraints> rules) {
    Optional<WaitReason> limit = limits.passed(total(tasks, Resources::least));
    if (limit.isPresent()) {
      return EnumSet.of(limit.get());
    }
    List<NaiveRoom.Task> outside = outsideWindows(ask);
    Set<WaitReason> reasons = EnumSet.of(room(tasks, outside));
    if (reasons.contains(WaitReason.RESERVED)) {
      // The whole nodes that are idle may be larger than the smallest.
      limits
          .passed(total(tasks, Resources::plus))
          .filter(_ -> takesWholeNodes())
          .ifPresent(reasons::add);
    }
    if (rules.stream().anyMatch(rule -> !rule.neighbours().isEmpty())
        || (job.spec().options().onePerNode() && !job.spec().options().gang())) {
      // Neighbours are not worked out here, and may rule out the nodes in a window or the others.
      reasons.add(WaitReason.CONSTRAINTS);
      if (tables.nodes.values().stream()
          .anyMatch(
              node ->
                  IntStream.range(0, ask.size())
                      .anyMatch(
                          at -> suits(tasks.get(at), node) && !suits(outside.get(at), node)))) {
        Collections.addAll(reasons, WaitReason.WINDOW, shortage(tasks, outside));
      }
    }
    if (tables.attempts.values().stream().anyMatch(this::isLeaving)) {
      // Claims are in no table, and a job that has one counts as running.
      reasons.addAll(limits.onJobs());
    }
    return reasons;
  }

  private List<NaiveRoom.Task> outsideWindows(List<Integer> ask) {
    Map<Integer, NaiveRoom.Task> byGroup = new HashMap<>();
    return ask.stream().map(group -> byGroup.computeIfAbsent(group, this::outsideWindows)).toList();
  }

  private NaiveRoom.Task outsideWindows(int group) {
    NaiveRoom.Task task = task(group);
    return new NaiveRoom.Task(
        task.request(),
        task.wholeNode(),
        task.apart(),
        task.matches()
            .and(
                node ->
                    !tables.meetsWindow(
                        rig.person(job.user()),
                        node.spec().name(),
                        rig.now,
                        group(group).timeLimit())));
  }

  /** The same tasks twice: as if there were no windows, and as it is. */
  private WaitReason room(List<NaiveRoom.Task> anywhere, List<NaiveRoom.Task> tasks) {

    if (!fit(anywhere, UP, false)) {
      return WaitReason.NODES_UNAVAILABLE;
    }
    if (fit(tasks, UP, true)) {
      return WaitReason.RESERVED;
    }
    if (!tables.windows.isEmpty() && (fit(anywhere, UP, true) || !fit(tasks, UP, false))) {
      return WaitReason.WINDOW;
    }
    return shortage(anywhere, tasks);
  }

  private WaitReason shortage(List<NaiveRoom.Task> anywhere, List<NaiveRoom.Task> tasks) {
    List<NaiveRoom> usable =
        rooms(UP.and(node -> tasks.stream().anyMatch(task -> suits(task, node))), true);
    Resources total = total(anywhere, Resources::least);
    return total.names().stream()
            .allMatch(
                name -> usable.stream().mapToLong(room -> room.free(name)).sum() >= total.get(name))
        ? WaitReason.FRAGMENTATION
        : WaitReason.RESOURCES;
  }

  private boolean fit(List<NaiveRoom.Task> tasks, Predicate<Node> among, boolean occupied) {
    Topology wish = job.spec().options().topology();
    boolean confined =
        wish != null
            && (wish.patience() == null
                || (rig.now < progress.readySince() + wish.patience().toMillis()
                    && fitOneRack(tasks, UP, false)));
    return confined
        ? fitOneRack(tasks, among, occupied)
        : NaiveRoom.fit(tasks, rooms(among, occupied));
  }

  private boolean fitOneRack(List<NaiveRoom.Task> tasks, Predicate<Node> among, boolean occupied) {
    return Stream.of("a", "b", "c")
        .anyMatch(
            rack ->
                NaiveRoom.fit(
                    tasks,
                    rooms(
                        among.and(node -> rack.equals(node.spec().labels().get("rack"))),
                        occupied)));
  }

  private static boolean suits(NaiveRoom.Task task, Node node) {
    return NaiveRoom.fit(List.of(task), List.of(new NaiveRoom(node, Stream.empty())));
  }

  /** A task of whole nodes counts as those that suit it, combined in this way. */
  private Resources total(List<NaiveRoom.Task> tasks, BinaryOperator<Resources> combined) {
    return tasks.stream()
        .map(
            task ->
                !task.wholeNode()
                    ? task.request()
                    : tables.nodes.values().stream()
                        .filter(node -> suits(task, node))
                        .map(node -> node.spec().resources())
                        .reduce(combined)
                        .orElseThrow())
        .reduce(Resources.NONE, Resources::plus)
        .withoutZeros();
  }

  private NaiveRoom.Task task(int index) {
    GroupSpec group = group(index);
    Resources ceiling = !takesWholeNodes() ? Resources.NONE : limits.ceiling();
    return new NaiveRoom.Task(
        group.resources(),
        takesWholeNodes(),
        job.spec().options().onePerNode(),
        node -> {
          NodeSpec spec = node.spec();
          List<String> pools = poolsOf(spec, rig.config.pools());
          JobOptions options = job.spec().options();
          return (options.avoidNodes() == null || !options.avoidNodes().contains(spec.name()))
              && (options.onlyNodes() == null || options.onlyNodes().contains(spec.name()))
              && (options.topology() == null
                  || options.topology().patience() != null
                  || spec.labels().containsKey(options.topology().label()))
              && spec.labels().entrySet().containsAll(group.nodeSelector().entrySet())
              && (terms.pool() == null
                  || pools.indexOf(terms.pool())
                      >= (terms.preemptible() ? 0 : Math.max(0, pools.size() - 1)))
              && (group.image() == null || spec.abilities().containerRuntime() != null)
              && ceiling.names().stream()
                  .allMatch(name -> spec.resources().get(name) <= ceiling.get(name))
              && progress.passedOver().stream()
                  .noneMatch(pass -> pass.group() == index && pass.node().equals(spec.name()));
        });
  }

  /** From the outermost in. */
  private static List<String> poolsOf(NodeSpec node, List<PoolConfig> pools) {
    return pools.stream()
        .filter(pool -> node.labels().entrySet().containsAll(pool.match().entrySet()))
        .limit(1)
        .flatMap(
            pool -> Stream.concat(Stream.of(pool.name()), poolsOf(node, pool.pools()).stream()))
        .toList();
  }

  private List<NaiveRoom> rooms(Predicate<Node> wanted, boolean occupied) {
    List<Attempt> attempts = limits.attempts(_ -> occupied);
    return tables.nodes.values().stream()
        .filter(wanted)
        .map(
            node ->
                new NaiveRoom(
                    node,
                    attempts.stream().filter(attempt -> attempt.node().equals(node.spec().name()))))
        .toList();
  }

  private List<Attempt> own() {
    return limits.attempts(other -> other.id() == job.id());
  }

  private Stream<Integer> groups() {
    return IntStream.range(0, job.spec().groups().size()).boxed();
  }

  private GroupSpec group(int index) {
    return job.spec().groups().get(index);
  }
}
