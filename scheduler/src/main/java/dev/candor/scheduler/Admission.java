package dev.candor.scheduler;

import static java.util.Objects.requireNonNull;

import dev.candor.model.budget.Allotment;
import dev.candor.model.config.Config;
import dev.candor.model.config.PlacementRule;
import dev.candor.model.config.QueueTerms;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.EndedJob;
import dev.candor.model.task.Warn;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Message;
import dev.candor.model.text.Words;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.state.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives each submitted job its queue, and holds it to that queue's terms. It changes nothing. */
final class Admission {
  private final Cluster cluster;
  private final Submitter submitter;
  private final int index;
  private final JobSpec asked;
  private final Lifecycle lifecycle;

  /** Whether a task that asks for no memory takes none, even under a limit on it. */
  private final boolean simulated;

  /** The groups whose time limit may be past the queue's. */
  private Predicate<GroupSpec> granted = _ -> false;

  private Admission(
      Cluster cluster, Submitter submitter, int index, JobSpec asked, boolean simulated) {
    this.simulated = simulated;
    this.cluster = cluster;
    this.submitter = submitter;
    this.index = index;
    this.asked = asked;
    this.lifecycle = Lifecycle.of(asked);
  }

  static List<Job> admit(
      Cluster cluster,
      List<JobSpec> specs,
      Submitter submitter,
      Map<Long, EndedJob> ended,
      long firstId,
      boolean simulated) {
    List<List<Long>> after = new Dependencies(cluster, specs, firstId, ended).resolve();
    List<Job> jobs = new ArrayList<>();
    for (int i = 0; i < specs.size(); i++) {
      if (specs.get(i).options().taskIds() && i < specs.size() - 1) {
        throw new Refusal(
            Refusal.Kind.INVALID, i, "task_ids", "only the last job of a file can set this");
      }
      jobs.add(
          new Admission(cluster, submitter, i, specs.get(i), simulated)
              .admit(firstId + i, cluster.now(), after.get(i)));
    }
    return jobs;
  }

  /** Holds one more pod of an open job to its queue's terms. */
  static GroupSpec admit(Cluster cluster, ActiveJob live, GroupSpec kind) {
    Admission admission = new Admission(cluster, live.job().submitter(), 0, live.spec(), false);
    return admission.admit(admission.completed(kind, live.leaf()), live.leaf());
  }

  static Job readmit(Cluster cluster, ActiveJob live, JobChange change, boolean admin) {
    if (!live.lifecycle().ownsTasks()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          Message.join(live.mention(), " is made of pods; change those, or what creates them"));
    }
    if (live.tasks().running() > 0) {
      return new Adjustment(cluster, live, change, admin).admit();
    }
    Job old = live.job();
    JobSpec changed =
        changed(Objects.requireNonNullElse(old.asked(), old.spec()), change, old.queue());
    Admission admission = new Admission(cluster, old.submitter(), 0, changed, false);
    // What an admin has granted stays, for as long as the job stays in its queue.
    admission.granted =
        group ->
            (admin && change.timeLimit() != null)
                || (old.queue().equals(changed.queue())
                    && old.spec().groups().stream()
                        .anyMatch(
                            before ->
                                before.name().equals(group.name())
                                    && hasAtLeast(before, requireNonNull(group.timeLimit()))));
    return admission.admit(old.id(), old.submittedAt(), old.after());
  }

  static JobSpec changed(JobSpec spec, JobChange change, String queue) {
    try {
      return change.applyTo(spec, queue);
    } catch (IllegalArgumentException fault) {
      throw new Refusal(Refusal.Kind.INVALID, String.valueOf(fault.getMessage()));
    }
  }

  static boolean hasAtLeast(GroupSpec group, Duration limit) {
    return group.timeLimit() != null && group.timeLimit().compareTo(limit) >= 0;
  }

  static void checkPriority(JobSpec spec, Queue leaf, int index) {
    Integer most = leaf.terms().maxPriority();
    if (most != null && spec.options().priority() > most) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          index,
          "priority",
          "%s is above the max_priority of queue %s, which is %s"
              .formatted(spec.options().priority(), leaf.path(), most));
    }
  }

  static void checkTimeLimit(Duration limit, Queue leaf, int index) {
    Duration longest = leaf.terms().maxTimeLimit();
    if (longest != null && limit.compareTo(longest) > 0) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          index,
          "time_limit",
          "%s is above the max_time_limit of queue %s, which is %s"
              .formatted(
                  Durations.format(limit.toMillis()),
                  leaf.path(),
                  Durations.format(longest.toMillis())));
    }
  }

  static void checkWarning(JobSpec spec, int index) {
    Warn warn = spec.options().warn();
    for (GroupSpec group : spec.groups()) {
      Duration limit = group.timeLimit();
      if (warn != null && limit != null && warn.before().compareTo(limit) >= 0) {
        throw new Refusal(
            Refusal.Kind.INVALID,
            index,
            "warn",
            "a warning %s before a time limit of %s would not come after the task's start; give a shorter time"
                .formatted(
                    Durations.format(warn.before().toMillis()),
                    Durations.format(limit.toMillis())));
      }
    }
  }

  private Job admit(long id, long submittedAt, List<Long> after) {
    PodTerms.check(cluster, asked, index);
    Queue leaf = leaf();
    QueueTerms terms = leaf.terms();
    if (!leaf.isOpenTo(submitter.user())) {
      throw refusal(
          Refusal.Kind.FORBIDDEN,
          "queue",
          "%s is not among the submitters of queue %s".formatted(submitter.user(), leaf.path()));
    }
    checkPriority(asked, leaf, index);
    if (lifecycle.isEndless()
        && terms.maxTimeLimit() != null
        && asked.groups().stream().anyMatch(group -> group.timeLimit() == null)) {
      throw refusal(
          Refusal.Kind.INVALID,
          "service",
          "queue %s has a max_time_limit, so a service there needs a time_limit"
              .formatted(leaf.path()));
    }
    JobSpec whole =
        asked.withGroups(asked.groups().stream().map(group -> completed(group, leaf)).toList());
    JobSpec spec =
        whole.withGroups(whole.groups().stream().map(group -> admit(group, leaf)).toList());
    checkWarning(spec, index);
    Duration grace = freeGrace(spec, leaf, grace(leaf));
    if (!grace.equals(asked.options().grace())) {
      spec = spec.withOptions(asked.options().with("grace", grace));
    }
    return new Job(
        id,
        submitter,
        leaf.path(),
        submittedAt,
        spec,
        spec.equals(whole) || !lifecycle.ownsTasks() ? null : whole,
        after);
  }

  /** What is added here stays the job's own, since neither an update nor a replay could redo it. */
  private GroupSpec completed(GroupSpec group, Queue leaf) {
    Resources request = Requests.withDefaults(group, leaf.terms());

    return group.withTerms(
        simulated || asked.options().exclusive()
            ? request
            : Requests.countable(
                request, lifecycle.tasksAtOnce(), leaf, submitter.user(), cluster.nodes()),
        group.timeLimit());
  }

  private GroupSpec admit(GroupSpec group, Queue leaf) {
    Duration limit = timeLimit(group, leaf);
    GroupSpec held = group.withTerms(Requests.held(group.resources(), leaf.terms()), limit);
    Optional<Queue> charging = limit == null ? charging(held, leaf) : Optional.empty();
    if (charging.isPresent()) {
      throw refusal(
          Refusal.Kind.INVALID,
          "time_limit",
          "queue %s has a budget, so its jobs need a time limit; give one"
              .formatted(charging.get().path()));
    }
    return held;
  }

  /** The first queue with a budget that such a task would spend. A whole node may hold anything. */
  private Optional<Queue> charging(GroupSpec group, Queue leaf) {
    boolean wholeNodes = leaf.terms().wholeNodes() || asked.options().exclusive();
    return leaf.line().stream()
        .filter(
            queue ->
                queue
                    .budgetsFor(submitter.user())
                    .flatMap(budget -> budget.hours().names().stream())
                    .anyMatch(resource -> wholeNodes || group.resources().get(resource) > 0))
        .findFirst();
  }

  private Queue leaf() {
    String named = asked.queue();
    if (named == null) {
      for (PlacementRule rule : cluster.config().placement()) {
        Optional<Queue> chosen =
            rule.queueFor(cluster.queues().directory().person(submitter.user()), asked.labels())
                .flatMap(cluster.queues()::find)
                .filter(queue -> queue.isLeaf() && queue.isOpenTo(submitter.user()));
        if (chosen.isPresent()) {
          return chosen.get();
        }
      }
    }
    String path = Objects.requireNonNullElse(named, Config.DEFAULT_QUEUE);
    Optional<Queue> found = cluster.queues().find(path);
    if (found.isPresent() && found.get().isLeaf()) {
      return found.get();
    }
    List<String> leaves =
        cluster.queues().all().stream()
            .filter(queue -> queue.isLeaf() && found.map(queue::isWithin).orElse(true))
            .map(Queue::path)
            .toList();
    if (named == null) {
      throw refusal(
          Refusal.Kind.INVALID,
          "queue",
          "none is given, and there is no leaf queue named default; choose one of "
              + Words.list(leaves));
    }
    throw refusal(
        Refusal.Kind.INVALID,
        "queue",
        found.isPresent()
            ? "%s only holds other queues, and takes no jobs; choose one of %s"
                .formatted(path, Words.list(leaves))
            : "no queue is named %s; %s".formatted(Words.quote(path), Words.suggest(path, leaves)));
  }

  private @Nullable Duration timeLimit(GroupSpec group, Queue leaf) {
    Duration longest = leaf.terms().maxTimeLimit();
    Duration limit = group.timeLimit();
    if (limit == null) {
      Duration usual = leaf.terms().defaultTimeLimit();
      return usual == null || lifecycle.isEndless() ? longest : usual;
    }
    if (!granted.test(group)) {
      checkTimeLimit(limit, leaf, index);
    }
    return limit;
  }

  /** Without a bound, a task that ignores SIGTERM could outstay any limit and any guarantee. */
  private Duration grace(Queue leaf) {
    Duration longest = leaf.terms().maxGrace();
    if (!lifecycle.ownsTasks()) {
      return longest; // Each pod has its own, up to this.
    }
    if (asked.options().grace().compareTo(longest) <= 0) {
      return asked.options().grace();
    }
    if (asked.options().grace().equals(JobOptions.DEFAULT.grace())) {
      return longest;
    }
    throw refusal(
        Refusal.Kind.INVALID,
        "grace",
        "%s is above the max_grace of queue %s, which is %s"
            .formatted(
                Durations.format(asked.options().grace().toMillis()),
                leaf.path(),
                Durations.format(longest.toMillis())));
  }

  /** A budget is not charged for grace, so that must be small beside the time limit. */
  private Duration freeGrace(JobSpec spec, Queue leaf, Duration grace) {
    Duration longest =
        spec.groups().stream()
            .filter(group -> charging(group, leaf).isPresent())
            .map(group -> Allotment.longestGrace(requireNonNull(group.timeLimit())))
            .reduce(grace, BinaryOperator.minBy(Comparator.naturalOrder()));
    if (longest.equals(grace)
        || !lifecycle.ownsTasks()
        || asked.options().grace().equals(JobOptions.DEFAULT.grace())) {
      return longest;
    }
    throw refusal(
        Refusal.Kind.INVALID,
        "grace",
        "under a budget it may be at most a tenth of the time limit, so at most "
            + Durations.format(longest.toMillis()));
  }

  private Refusal refusal(Refusal.Kind kind, String key, String cause) {
    return new Refusal(kind, index, key, cause);
  }
}
