package dev.candor.scheduler.explain;

import static java.util.Objects.requireNonNull;

import dev.candor.model.job.Block;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.pod.Application;
import dev.candor.model.resource.Quantities;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Message;
import dev.candor.model.text.Words;
import dev.candor.scheduler.backlog.Cap;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.budget.Overdraft;
import dev.candor.scheduler.claims.Claim;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Locality;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.reservation.ReleaseTimeline;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.state.Cluster;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Puts jobs' reasons into words, with the numbers of this moment. It lasts until the next change.
 */
public final class Reasons {
  private final Cluster cluster;
  private final RoomWords roomWords;
  private final WindowWords windowWords;
  private final BudgetWords budgetWords;

  /** A sentence may take a look at every node, and thousands of jobs may share it. */
  private final Map<Obstacle, Message> sentences = new HashMap<>();

  public Reasons(Cluster cluster) {
    this.cluster = cluster;
    this.roomWords = new RoomWords(cluster);
    this.windowWords = new WindowWords(cluster, this::when);
    this.budgetWords = new BudgetWords(cluster.budgets(), this::when);
  }

  /** For a job that waits. */
  public Wait of(ActiveJob job) {
    WaitReason reason = requireNonNull(job.waits().reason());
    return new Wait(reason, message(job, reason), job.waits().forJob(), job.waits().since());
  }

  /** The obstacle behind the job's reason, unless the reason is the job's own affair. */
  Optional<Obstacle> obstacle(ActiveJob job) {
    return Optional.ofNullable(cluster.shapes().of(job))
        .map(Shape::obstacle)
        .filter(obstacle -> obstacle.reason() == job.waits().reason());
  }

  Message message(ActiveJob job, WaitReason reason) {
    return switch (reason) {
      case HELD ->
          Message.join(
              "put on hold by ",
              requireNonNull(job.heldBy()),
              job.isHeldByAdmin() ? " until an admin releases it" : " until it is released");
      case DEPENDENCY -> dependencies(job);
      case NOT_YET ->
          Message.join(
              "it may not start before ",
              when(
                  requireNonNull(job.spec().options().notBefore()).toEpochMilli()
                      - cluster.clockOffset()));
      case RETRY_BACKOFF ->
          Message.join(
              job.lifecycle().isEndless() && job.lifecycle().ownsTasks()
                  ? "it restarts in "
                  : "the next retry is in ",
              Durations.format(Math.max(0, job.tasks().nextRetryAt() - cluster.now())));
      case GANG_INCOMPLETE -> Message.plain(incompleteGang(job));
      case PREEMPTION, DEFRAGMENTATION -> stopping(job);
      case NO_MATCHING_NODE,
          GATED,
          UNSUPPORTED,
          VOLUMES,
          DEVICES,
          CONSTRAINTS,
          JOB_LIMIT,
          RAMPING,
          BUDGET,
          QUEUE_LIMIT,
          USER_LIMIT,
          NODES_UNAVAILABLE,
          WINDOW,
          RESERVED,
          FRAGMENTATION,
          RESOURCES ->
          describe(job, obstacle(job).orElseThrow());
      case SCHEDULER_DOWN ->
          throw new IllegalStateException("scheduler_down is never a present reason");
    };
  }

  private Message dependencies(ActiveJob job) {
    List<Message> parts = new ArrayList<>();
    for (Dependency.Condition condition : Dependency.Condition.values()) {
      List<Message> others =
          condition == Dependency.Condition.EACH
              ? job.awaited().taskByTask().stream().map(ActiveJob::mention).toList()
              : job.awaited()
                  .open()
                  .filter(other -> other.condition() == condition)
                  .map(this::mention)
                  .toList();
      if (!others.isEmpty()) {
        parts.add(dependency(condition, anyOrAll(job, others)));
      }
    }
    if (job.awaited().isPostponed()) {
      parts.add(
          Message.join(
              "it must wait for a set time after another job's start, until ",
              when(requireNonNull(job.awaited().freeAt()))));
    }
    return Message.joining(job.spec().options().anyDependency() ? "; or " : "; ", parts.stream());
  }

  private static Message anyOrAll(ActiveJob job, List<Message> others) {
    Message list = Message.list(others, 3);
    return job.spec().options().anyDependency() && others.size() > 1
        ? Message.join("one of ", list)
        : list;
  }

  private Message mention(Dependency dependency) {
    Message other = cluster.job(Long.parseLong(dependency.job())).orElseThrow().mention();
    return dependency.task() == null
        ? other
        : Message.format("task %s of %s", dependency.task(), other);
  }

  public static Message dependency(Dependency.Condition condition, Message jobs) {
    return Message.format(
        switch (condition) {
          case SUCCESS -> "%s must succeed first";
          case END -> "%s must end first";
          case FAILURE -> "%s must fail first";
          case START -> "%s must start first";
          case EACH -> "each of its tasks waits for the same task of %s to succeed";
        },
        jobs);
  }

  private static String incompleteGang(ActiveJob job) {
    int quorum = job.lifecycle().unmetQuorum(job);
    if (quorum == Application.UNKNOWN_QUORUM) {
      return "its PodGroup does not exist, so the size of its gang is not known";
    }
    long able = job.tasks().startable().count();
    long blocked = job.tasks().unfinished().size() - able;
    return "its gang needs %s pods, and has %s%s"
        .formatted(
            quorum, able, blocked == 0 ? "" : " besides " + blocked + " that cannot start yet");
  }

  private Message stopping(ActiveJob job) {
    List<ActiveAttempt> victims = victims(job).toList();
    return victims.isEmpty()
        ? Message.plain("other tasks are stopping to make room for it under a limit")
        : Message.format(
            "%s of %s %s stopping to make room for it",
            Words.count(victims.size(), "task"),
            some(victims.stream().map(ActiveAttempt::job)),
            victims.size() == 1 ? "is" : "are");
  }

  Stream<ActiveAttempt> victims(ActiveJob job) {
    return cluster.claims().of(job).stream().flatMap(Claim::stopping).distinct();
  }

  /** "job 1 (a), job 2 (b), job 3 (c) and 5 more". */
  private static Message some(Stream<ActiveJob> jobs) {
    return Message.list(jobs.distinct().map(ActiveJob::mention).toList(), 3);
  }

  Message words(ActiveJob job, Obstacle obstacle) {
    if (obstacle instanceof Obstacle.Capped) {
      return sentence(job, obstacle);
    }
    Message shared =
        sentences.computeIfAbsent(
            obstacle, _ -> Message.join(sentence(job, obstacle), besidesWindows(obstacle)));
    Locality locality = obstacle.ask().locality();
    if (locality != null
        && locality.firmness() == Locality.Firmness.AWAITED
        && obstacle.ask().confinement() != null
        && obstacle.yieldsToEnds()) {
      shared =
          Message.join(
              shared,
              "; it waits for room within one %s until %s"
                  .formatted(locality.label(), when(cluster.localities().patienceEnds(job))));
    }
    return obstacle instanceof Obstacle.Windowed && hasNoTimeLimit(job, obstacle.ask())
        ? Message.join("with no time limit, ", shared)
        : shared;
  }

  private String besidesWindows(Obstacle obstacle) {
    return obstacle instanceof Obstacle.Fragmented || obstacle instanceof Obstacle.NoRoom
        ? windowWords.besides(obstacle.ask())
        : "";
  }

  private static boolean hasNoTimeLimit(ActiveJob job, Ask ask) {
    return ask.needs().stream()
        .allMatch(need -> job.spec().groups().get(need.group()).timeLimit() == null);
  }

  /** The same, with the name of the group if the job has several. */
  Message describe(ActiveJob job, Obstacle obstacle) {
    Message text = words(job, obstacle);
    String group = job.spec().groups().get(obstacle.ask().needs().getFirst().group()).name();
    boolean oneOfSeveral =
        !job.startsAsOne()
            && !group.isEmpty()
            && job.spec().groups().size() > 1
            && !(obstacle instanceof Obstacle.Capped);
    return oneOfSeveral ? Message.join("group ", group, ": ", text) : text;
  }

  private Message sentence(ActiveJob job, Obstacle obstacle) {
    return Message.join(
        switch (obstacle) {
          case Obstacle.Blocked(_, Block block) -> block.message();
          case Obstacle.Constrained constrained ->
              ConstraintWords.neighbours(cluster.nodes(), constrained);
          case Obstacle.NoMatchingNode(Ask ask) -> roomWords.noMatchingNode(ask);
          case Obstacle.Capped(_, Cap cap) when cap == Cap.RAMP ->
              "it ramps up, and may run %s so far; that doubles when one succeeds or saves its first checkpoint"
                  .formatted(Words.count(Cap.ramp(job), "task"));
          case Obstacle.Capped _ ->
              "it already runs %s, and its max_parallel is %s"
                  .formatted(
                      Words.count(job.tasks().running(), "task"),
                      job.spec().options().maxParallel());
          case Obstacle.OverBudget(_, Overdraft overdraft) -> budgetWords.waits(overdraft);
          case Obstacle.AtLimit limit -> atLimit(limit);
          case Obstacle.AtJobCap(_, Account account) ->
              "%s is at its limit: %s of %s running"
                  .formatted(
                      account.mention(),
                      account.runningJobs(),
                      Words.count(requireNonNull(account.maxRunningJobs()), "job"));
          case Obstacle.NodesUnavailable(Ask ask) ->
              roomWords.unavailable(ask) + RoomWords.besides(ask);
          case Obstacle.Windowed(Ask ask, Obstacle elsewhere) ->
              Message.join(
                  windowWords.inTheWay(ask),
                  elsewhere instanceof Obstacle.NodesUnavailable
                      ? ""
                      : Message.join("; elsewhere, ", sentence(job, elsewhere)));
          case Obstacle.Reserved reserved -> reserved(reserved);
          case Obstacle.Fragmented(Ask ask) -> roomWords.fragmented(ask) + RoomWords.besides(ask);
          case Obstacle.NoRoom(Ask ask) -> roomWords.noRoom(ask) + RoomWords.besides(ask);
        });
  }

  /** Words for an obstacle that no task's end can remove. */
  String lasting(ActiveJob job, Obstacle obstacle) {
    if (obstacle instanceof Obstacle.AtLimit(_, Account account, int entry, long asked)) {
      String resource = account.max().name(entry);
      return "it asks for %s, but %s is %s"
          .formatted(
              Quantities.words(resource, asked),
              account.source("max"),
              Quantities.format(resource, account.max().value(entry)));
    }
    return obstacle instanceof Obstacle.OverBudget(_, Overdraft overdraft)
        ? budgetWords.lasting(overdraft)
        : describe(job, obstacle).text();
  }

  private static String atLimit(Obstacle.AtLimit limit) {
    Amounts max = limit.account().max();
    String resource = max.name(limit.entry());
    long used = limit.account().used().get(max.slot(limit.entry()));
    String text =
        "it needs %s, but %s has a limit of %s, with %s in use"
            .formatted(
                Quantities.words(resource, limit.asked()),
                limit.account().mention(),
                Quantities.format(resource, max.value(limit.entry())),
                used == 0 ? "none" : Quantities.format(resource, used));
    return limit.isForGood()
        ? text + "; it can never start unless " + limit.account().source("max") + " is raised"
        : text;
  }

  private Message reserved(Obstacle.Reserved reserved) {
    Account allowance = reserved.allowance();
    return Message.format(
        "it fits, but %s is kept for %s",
        allowance == null ? "the room" : "what " + allowance.mention() + " may still use",
        Message.join(reserved.holder().mention(), ", ", startOf(reserved.holder(), reserved)));
  }

  private String startOf(ActiveJob holder, Obstacle.Reserved reserved) {
    Long moment = reserved.moment();
    if (moment != null) {
      return reserved.firm()
          ? "which is to start by " + when(moment)
          : "which waits for tasks with no time limit and is assumed to start at "
              + when(cluster.now() + ReleaseTimeline.GUESS);
    }
    return cluster.claims().placeholdersOf(holder).isEmpty()
        ? "which starts once the tasks that make room for it have stopped"
        : "for pods of its gang that are yet to come, until "
            + onTheClock(holder.lifecycle().placeholdersExpire(holder));
  }

  private String when(long moment) {
    return "%s (in %s)"
        .formatted(onTheClock(moment), Durations.format(Math.max(0, moment - cluster.now())));
  }

  private Instant onTheClock(long moment) {
    return Instant.ofEpochMilli(moment + cluster.clockOffset() + cluster.origin())
        .truncatedTo(ChronoUnit.SECONDS);
  }
}
