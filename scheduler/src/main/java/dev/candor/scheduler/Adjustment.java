package dev.candor.scheduler;

import dev.candor.model.budget.Allotment;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobSpec;
import dev.candor.model.node.TaskRuntime;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Message;
import dev.candor.model.text.Words;
import dev.candor.model.window.Window;
import dev.candor.scheduler.budget.Budgets;
import dev.candor.scheduler.budget.Cost;
import dev.candor.scheduler.budget.Ledger;
import dev.candor.scheduler.budget.Overdraft;
import dev.candor.scheduler.explain.BudgetWords;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.ActiveWindow;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.state.Cluster;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/**
 * A change to a job that runs. Only what it names is held to the queue's terms. It changes nothing.
 */
record Adjustment(Cluster cluster, ActiveJob live, JobChange change, boolean admin) {
  Job admit() {
    if (!change.suitsRunningTasks()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          Message.format(
              "%s runs %s, so only its time limit, priority and max_parallel can be changed",
              live.mention(), Words.count(live.tasks().running(), "task")));
    }
    Job old = live.job();
    JobSpec spec = Admission.changed(old.spec(), change, old.queue());
    if (change.priority() != null) {
      Admission.checkPriority(spec, live.leaf(), 0);
    }
    Duration limit = change.timeLimit();
    if (limit != null) {
      old.spec().groups().stream()
          .filter(this::isChanged)
          .filter(group -> !admin && !Admission.hasAtLeast(group, limit))
          .forEach(_ -> Admission.checkTimeLimit(limit, live.leaf(), 0));
      Admission.checkWarning(spec, 0);
      checkAttempts(limit);
    }
    JobSpec asked = old.asked();
    return new Job(
        old.id(),
        old.submitter(),
        old.queue(),
        old.submittedAt(),
        spec,
        asked == null ? null : Admission.changed(asked, change, old.queue()),
        old.after());
  }

  private boolean isChanged(GroupSpec group) {
    return change.group() == null || group.name().equals(change.group());
  }

  private void checkAttempts(Duration limit) {
    List<ActiveAttempt> attempts =
        live.tasks().attempts().stream()
            .filter(attempt -> isChanged(attempt.task().spec()))
            .toList();
    for (ActiveAttempt attempt : attempts) {
      long ran = cluster.now() - attempt.attempt().startedAt();
      if (attempt.demand().key().runtime() == TaskRuntime.POD) {
        throw refusal("its tasks are pods, and Kubernetes lets no running pod have more time");
      }
      // Under a budget, a limit that is cut during the grace would cut the charge too.
      boolean cutsCharge =
          !live.queueUser().budgeted().isEmpty()
              && limit.toMillis() < attempt.deadline() - attempt.attempt().startedAt();
      if (ran >= limit.toMillis() && (cutsCharge || !attempt.isLeaving())) {
        throw refusal(
            "task %s has run for %s already; to stop it, cancel it"
                .formatted(attempt.task().index(), Durations.format(ran)));
      }
      if (cutsCharge
          && live.spec().options().grace().compareTo(Allotment.longestGrace(limit)) > 0) {
        throw refusal(
            "under a budget it must be at least ten times the job's grace period of "
                + Durations.format(live.spec().options().grace().toMillis()));
      }
      checkWindows(attempt, limit);
    }
    if (!attempts.isEmpty()
        && attempts.stream().allMatch(attempt -> attempt.deadline() <= cluster.now())) {
      throw refusal("it has reached its limit, and is being stopped");
    }
    live.queueUser().budgeted().forEach(account -> checkBudget(account, attempts, limit));
  }

  private void checkBudget(Account account, List<ActiveAttempt> attempts, Duration limit) {
    Ledger ledger = cluster.budgets().of(account);
    ResourceSeconds more = ResourceSeconds.NONE;
    for (ActiveAttempt attempt : attempts) {
      long start = attempt.attempt().startedAt();
      long before = attempt.deadline() == ActiveAttempt.NEVER ? 0 : attempt.deadline() - start;
      if (start >= ledger.spending().since()) {
        more =
            more.plus(ResourceSeconds.of(attempt.attempt().resources(), limit.toMillis() - before));
      } else if (before > 0 && limit.toMillis() > before) {
        throw refusal(
            "task %s started in an earlier period of %s, so it cannot be given more time"
                .formatted(attempt.task().index(), account.source("budget")));
      }
    }
    Overdraft overdraft = Budgets.overdraft(account, Cost.NONE.plus(more), ledger::left);
    if (overdraft != null) {
      throw refusal(BudgetWords.ofMoreTime(overdraft, ledger));
    }
  }

  /** More time would be no use to a task that a window is going to stop. */
  private void checkWindows(ActiveAttempt attempt, Duration limit) {
    long start = attempt.attempt().startedAt();
    if (start + limit.toMillis() <= attempt.deadline()) {
      return;
    }
    cluster.windows().all().stream()
        .filter(
            window ->
                window.covers(attempt.seat().node())
                    && !window.admits(live.queueUser().person())
                    && window.overlaps(cluster.now(), start + limit.toMillis() - cluster.now()))
        .map(ActiveWindow::window)
        .min(Comparator.comparingLong(Window::from))
        .ifPresent(
            first -> {
              throw refusal(
                  "task %s would run into %s on node %s, so it can have at most %s"
                      .formatted(
                          attempt.task().index(),
                          first.mention(),
                          attempt.attempt().node(),
                          Durations.exact(Math.max(0, first.from() - start) / 1_000 * 1_000)));
            });
  }

  private static Refusal refusal(String cause) {
    return new Refusal(Refusal.Kind.CONFLICT, 0, "time_limit", cause);
  }
}
