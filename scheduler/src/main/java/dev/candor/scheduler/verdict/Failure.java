package dev.candor.scheduler.verdict;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Verdict;
import dev.candor.scheduler.budget.Bill;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.TrackRecord;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A recent failure, which later ends may yet explain. It keeps no job alive. */
final class Failure {
  /** A sick node fails a task early. One that has run for longer may have met anything. */
  static final long QUICK = Duration.ofMinutes(5).toMillis();

  final Attempt attempt;
  final long endedAt;
  final String user;
  final String queue;
  final int group;
  final TrackRecord track;
  final Bill bill;

  /** A member of a gang may fail for what befell another. */
  final boolean ofGang;

  private @Nullable Verdict verdict;
  private boolean hasSpentRetry;

  private boolean succeededElsewhere;

  Failure(ActiveAttempt ended, long endedAt, Bill bill) {
    this.bill = bill;
    this.attempt = ended.attempt();
    this.endedAt = endedAt;
    this.user = ended.job().job().user();
    this.queue = ended.job().job().queue();
    this.group = ended.group();
    this.track = ended.job().trackRecord(group);
    this.ofGang = ended.job().lifecycle().stopsAsOne();
  }

  String node() {
    return attempt.node();
  }

  long ran() {
    return endedAt - attempt.startedAt();
  }

  boolean isQuick() {
    return ran() <= QUICK;
  }

  boolean isOf(ActiveTask task) {
    return attempt.id().job() == task.job().id() && attempt.id().task() == task.index();
  }

  /** Null only while its end is being judged. */
  @Nullable Verdict verdict() {
    return verdict;
  }

  void setVerdict(Verdict verdict) {
    this.verdict = verdict;
  }

  boolean hasSpentRetry() {
    return hasSpentRetry;
  }

  void setSpentRetry(boolean spent) {
    hasSpentRetry = spent;
  }

  /** Whether the same task has since succeeded on another node. */
  boolean hasSucceededElsewhere() {
    return succeededElsewhere;
  }

  void noteSuccessElsewhere() {
    succeededElsewhere = true;
  }

  boolean isBlamedOn(Blame blame) {
    return verdict != null && verdict.blame() == blame;
  }
}
