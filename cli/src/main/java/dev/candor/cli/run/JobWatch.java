package dev.candor.cli.run;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.connect.Retries;
import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks at one job again and again, and tells what has happened in between. */
final class JobWatch {
  /** How many of a job's receipts the summary shows. */
  private static final int RECEIPTS_KEPT = 5;

  private final CandorClient client;
  private final Retries patience;
  private final Map<String, AttemptView> running = new LinkedHashMap<>();
  private final List<AttemptView> displaced = new ArrayList<>();
  private JobView job;
  private JobView.@Nullable Waiting told;
  private @Nullable AttemptView latest;
  private long endsSeen;
  private boolean over;

  JobWatch(CandorClient client, Retries patience, JobView job) {
    this.client = client;
    this.patience = patience;
    this.job = job;
  }

  JobView job() {
    return job;
  }

  /** Whether it has ended, and that has been told. */
  boolean isOver() {
    return over;
  }

  /** The attempt that started last. */
  Optional<AttemptView> latest() {
    return Optional.ofNullable(latest);
  }

  /** The first few attempts that made room for other jobs. */
  List<AttemptView> displaced() {
    return displaced;
  }

  /** Its wait as last seen, unless that has been told. */
  Optional<RunEvent> newWait() {
    JobView.Waiting before = told;
    JobView.Waiting now = job.waiting();
    told = now;
    if (now == null
        || (before != null
            && before.reason() == now.reason()
            && Objects.equals(before.forJob(), now.forJob()))) {
      return Optional.empty();
    }
    return Optional.of(new RunEvent.Waits(now.since(), job, now));
  }

  List<RunEvent> look() throws InterruptedException {
    // The job is read first: if it has ended, the lists that follow are complete.
    String id = job.id();
    job = patience.ask(() -> client.job(id)).value();
    if (!job.id().equals(id)) {
      return List.of(); // The job was moved, and its attempts are now another cluster's.
    }
    List<RunEvent> news = new ArrayList<>();
    long ends = job.terminations().values().stream().mapToLong(Long::longValue).sum();
    List<AttemptView> known = List.copyOf(running.values());
    if (ends + job.tasks().running() > endsSeen + running.size()) {
      for (AttemptView attempt : attempts(null, latest == null ? null : latest.id())) {
        latest = attempt;
        news.add(new RunEvent.Started(attempt.startedAt(), job, attempt));
        record(attempt, news);
      }
    }
    if (ends > endsSeen) {
      List<RunEvent> earlier = new ArrayList<>();
      for (AttemptView attempt : known) {
        attempts(attempt.task(), null).stream()
            .filter(now -> now.id().equals(attempt.id()))
            .forEach(now -> record(now, earlier));
      }
      news.addAll(0, earlier);
    }
    newWait().ifPresent(news::add);
    if (job.state().hasEnded()) {
      over = true;
      news.add(new RunEvent.JobEnded(requireNonNull(job.endedAt()), job));
    }
    return news;
  }

  private void record(AttemptView attempt, List<RunEvent> news) {
    if (latest != null && latest.id().equals(attempt.id())) {
      latest = attempt;
    }
    Instant endedAt = attempt.endedAt();
    if (endedAt == null) {
      running.put(attempt.id(), attempt);
      return;
    }
    running.remove(attempt.id());
    endsSeen++;
    news.add(new RunEvent.Ended(endedAt, job, attempt));
    if (attempt.forJob() != null && displaced.size() < RECEIPTS_KEPT) {
      displaced.add(attempt);
    }
  }

  private List<AttemptView> attempts(@Nullable Integer task, @Nullable String after)
      throws InterruptedException {
    return patience.ask(() -> client.attempts(job.id(), task, after).all()).value().items();
  }
}
