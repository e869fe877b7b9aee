package dev.candor.cli.run;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.Retries;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.output.PollInterval;
import dev.candor.cli.steps.StdinFeed;
import dev.candor.client.CandorClient;
import dev.candor.client.ClientException;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Gatherers;

/** Jobs that were submitted together, from then until they have ended or been given up. */
final class Run {
  private static final Duration CANCELLING = Duration.ofSeconds(15);
  private static final Duration LONG_POLL = Duration.ofSeconds(30);

  /** A reader that has stopped reading must not keep Ctrl-C from working. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(5);

  /** As many connections as {@code HttpURLConnection} keeps open. */
  private static final int REQUESTS_AT_ONCE = 5;

  private static final Duration REDRAW = Duration.ofMillis(100);

  private final Context context;
  private final CandorClient client;
  private final List<JobView> accepted;
  private final Optional<StdinFeed> stdin;
  private final Retries patience;
  private final List<JobWatch> watches;
  private final RunLog runLog;
  private final Relay relay;
  private final Set<String> ended = ConcurrentHashMap.newKeySet();
  private final CountDownLatch told = new CountDownLatch(1);

  Run(Context context, CandorClient client, List<JobView> accepted, Optional<StdinFeed> stdin) {
    this.stdin = stdin;
    this.context = context;
    this.client = client;
    this.accepted = accepted;
    patience = new Retries(context);
    watches = accepted.stream().map(job -> new JobWatch(client, patience, job)).toList();
    runLog = new RunLog(context, accepted);
    relay =
        new Relay(
            context,
            client,
            runLog,
            accepted.size() == 1 && accepted.getFirst().tasks().total() == 1);
  }

  /**
   * Tells the story to its end, and gives the exit code.
   *
   * @param local whether the cluster is this run's own, so that no help can come from outside
   */
  int follow(boolean local, BooleanSupplier signalled) throws InterruptedException {
    try (RunProgress progress = new RunProgress(context)) {
      if (local) {
        Deadlock.checkAccepted(accepted);
      }
      accepted.forEach(job -> JobWords.warnAbout(context, job));
      List<RunEvent> news = new ArrayList<>();
      watches.forEach(watch -> watch.newWait().ifPresent(news::add));
      Deadlock deadlock = new Deadlock();
      PollInterval pace = new PollInterval();
      boolean cancelling = false;
      while (true) {
        long copied = relay.size();
        look(news);
        if (!cancelling && signalled.getAsBoolean()) {
          cancelling = true;
          context.remark(
              "cancelling; any running tasks get SIGTERM, and SIGKILL after their grace period");
        }
        stdin.ifPresent(feed -> follow(feed, news));
        progress.report(jobs());
        tell(news, progress);
        if (ended.size() == watches.size() && (relay.isDone() || cancelling)) {
          break;
        }
        if (local) {
          deadlock.check(jobs());
        }
        progress.draw(jobs());
        pause(pace.next(cancelling || !news.isEmpty() || relay.size() > copied));
        news.clear();
      }
      Summary.print(context, watches);
      return Summary.exitCode(watches);
    } finally {
      told.countDown();
    }
  }

  private void follow(StdinFeed feed, List<RunEvent> news) {
    feed.check();
    for (RunEvent event : news) {
      if (event instanceof RunEvent.Started(_, JobView job, AttemptView attempt)
          && attempt.endedAt() == null) {
        feed.feed(client, job.id(), attempt);
      } else if (event instanceof RunEvent.Ended) {
        feed.stop();
      }
    }
  }

  /**
   * Later jobs first: if one is seen to have started, those that it waited for are then seen to
   * have ended, and their output comes before its own.
   */
  private void look(List<RunEvent> news) throws InterruptedException {
    List<List<RunEvent>> byJob = new ArrayList<>();
    for (JobWatch watch : watches.reversed()) {
      if (!watch.isOver()) {
        byJob.add(watch.look());
      }
    }
    leaveIfMoved();
    byJob.reversed().forEach(news::addAll);
    RunEvent.sort(news);
  }

  /**
   * Output that has been passed on cannot be taken back, so a run does not follow a job that starts
   * anew.
   */
  private void leaveIfMoved() {
    List<String> ids = jobs().stream().map(JobView::id).toList();
    if (!ids.equals(accepted.stream().map(JobView::id).toList())) {
      // Count them as ended, so that the clean-up cancels none.
      accepted.forEach(job -> ended.add(job.id()));
      throw new Failure(
          "an admin has moved the run to another cluster, where it starts anew; follow it with 'candor wait %s'"
              .formatted(String.join(" ", accepted.stream().map(JobView::id).toList())));
    }
  }

  private void tell(List<RunEvent> news, RunProgress progress) {
    relay.copyAll();
    long drawn = System.nanoTime();
    Iterator<Runnable> firstOutputs =
        news.stream()
            .filter(RunEvent.Started.class::isInstance)
            .map(RunEvent.Started.class::cast)
            .gather(
                Gatherers.mapConcurrent(
                    REQUESTS_AT_ONCE, start -> relay.prepare(start.job(), start.attempt())))
            .iterator();
    for (RunEvent event : news) {
      if (event instanceof RunEvent.Ended end) {
        relay.end(end.attempt());
      }
      runLog.tell(event);
      if (event instanceof RunEvent.Started) {
        firstOutputs.next().run();
      } else if (event instanceof RunEvent.JobEnded) {
        ended.add(event.job().id());
      }
      if (System.nanoTime() - drawn > REDRAW.toNanos()) {
        progress.draw(jobs());
        drawn = System.nanoTime();
      }
    }
  }

  /** Ends early if the first live job does. */
  private void pause(Duration pause) throws InterruptedException {
    List<String> live = live();
    if (live.isEmpty()) {
      Thread.sleep(pause);
    } else {
      patience.ask(() -> client.awaitJob(live.getFirst(), pause));
    }
  }

  /**
   * Cancels the jobs that have not ended, and waits for their tasks to stop. After a signal this
   * runs beside {@link #follow}, on another thread.
   */
  void abandon() {
    List<String> live = live();
    Retries briefly = new Retries(_ -> {}, CANCELLING);
    try {
      // From the last, or cancelling one job would make room for the next to start.
      for (String id : live.reversed()) {
        briefly.ask(() -> client.cancel(id));
      }
      for (String id : live) {
        JobView job;
        do {
          job = briefly.ask(() -> client.awaitJob(id, LONG_POLL)).value();
        } while (!job.state().hasEnded());
      }
      boolean _ = told.await(LAST_WORDS.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ClientException fault) {
      throw new Failure(
          "%s, so the run may go on; stop it with 'candor cancel %s'"
              .formatted(fault.getMessage(), String.join(" ", live)));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private List<String> live() {
    return accepted.stream().map(JobView::id).filter(id -> !ended.contains(id)).toList();
  }

  private List<JobView> jobs() {
    return watches.stream().map(JobWatch::job).toList();
  }
}
