package dev.candor.scheduler;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.config.Limit;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.job.Job;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Works out from the tables alone which limit, if any, one job would pass. */
final class NaiveLimits {
  /** What one queue, or one user in it, may hold and does. */
  private record Allowance(
      WaitReason reason, Resources max, Integer maxJobs, List<Attempt> attempts) {}

  final List<QueueConfig> queues;
  private final Rig rig;
  private final Tables tables;
  private final Job job;

  NaiveLimits(Rig rig, Job job) {
    this.rig = rig;
    this.tables = rig.tables;
    this.job = job;
    this.queues = rig.config.allQueues().filter(queue -> isIn(job, queue)).toList();
  }

  Optional<WaitReason> passed(Resources asked) {
    for (Allowance allowance : allowances()) {
      Resources used =
          allowance.attempts().stream().map(Attempt::resources).reduce(asked, Resources::plus);
      long jobs =
          allowance.attempts().stream().map(attempt -> attempt.id().job()).distinct().count();
      if (allowance.max().names().stream()
              .anyMatch(name -> asked.has(name) && used.get(name) > allowance.max().get(name))
          || (attempts(other -> other.id() == job.id()).isEmpty()
              && allowance.maxJobs() != null
              && jobs >= allowance.maxJobs())) {
        return Optional.of(allowance.reason());
      }
    }
    return Optional.empty();
  }

  List<WaitReason> onJobs() {
    return allowances().stream()
        .filter(each -> each.maxJobs() != null)
        .map(Allowance::reason)
        .toList();
  }

  Resources ceiling() {
    return allowances().stream().map(Allowance::max).reduce(Resources.NONE, Resources::tighter);
  }

  private List<Allowance> allowances() {
    Resources cluster =
        tables.nodes.values().stream()
            .map(node -> node.spec().resources())
            .reduce(Resources.NONE, Resources::plus);
    List<Allowance> all = new ArrayList<>();
    Resources above = Resources.NONE;
    for (QueueConfig queue : queues) {
      Resources max = queue.limit().resources().resolve(above, cluster);
      above = above.overriddenBy(max);
      Limit own = queue.users().of(rig.person(job.user()));
      all.addFirst(
          new Allowance(
              WaitReason.QUEUE_LIMIT,
              max,
              queue.limit().runningJobs(),
              attempts(other -> isIn(other, queue))));
      all.add(
          new Allowance(
              WaitReason.USER_LIMIT,
              own.resources().resolve(above, cluster),
              own.runningJobs(),
              attempts(other -> isIn(other, queue) && other.user().equals(job.user()))));
    }
    Limit everywhere = rig.config.users().of(rig.person(job.user()));
    all.add(
        new Allowance(
            WaitReason.USER_LIMIT,
            everywhere.resources().resolve(Resources.NONE, cluster),
            everywhere.runningJobs(),
            attempts(other -> other.user().equals(job.user()))));
    return all;
  }

  List<Attempt> attempts(Predicate<Job> wanted) {
    return tables.attempts.values().stream()
        .map(LiveState.LiveAttempt::attempt)
        .filter(attempt -> wanted.test(tables.jobs.get(attempt.id().job())))
        .toList();
  }

  private static boolean isIn(Job job, QueueConfig queue) {
    return (job.queue() + ".").startsWith(queue.path() + ".");
  }
}
