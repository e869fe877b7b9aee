package dev.candor.server.notices;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.event.Event;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobStatus;
import dev.candor.model.people.Person;
import dev.candor.model.state.LiveState;
import dev.candor.model.task.Occasion;
import dev.candor.model.text.Json;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Refusal;
import dev.candor.scheduler.Scheduler;
import dev.candor.store.Loaded;
import dev.candor.store.StoredNotice;
import dev.candor.store.Write;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Turns a pass's events into notices, on the deciding thread. They are stored in the same commit as
 * what they tell of, and others send them.
 */
public final class Notifier {
  /** The part of its time limit after which a task is near it. */
  private static final double NEAR = 0.8;

  private record Alarm(long at, AttemptId attempt) {}

  private final Destinations destinations;
  private final String cluster;
  private final Scheduler scheduler;
  private final Consumer<Write> writes;

  /** It spares the store a row for each task of an array. After a restart, the store has them. */
  private final Map<Long, Set<Occasion>> told = new HashMap<>();

  /** For each job, the verdict on the failure that is its cause. */
  private final Map<Long, Verdict> verdicts = new HashMap<>();

  private final Map<Long, AttemptId> causes = new HashMap<>();
  private final Map<AttemptId, Alarm> alarms = new HashMap<>();
  private final NavigableSet<Alarm> byTime =
      new TreeSet<>(Comparator.comparingLong(Alarm::at).thenComparing(Alarm::attempt));

  public Notifier(
      Destinations destinations,
      Loaded loaded,
      Scheduler scheduler,
      Consumer<Write> writes,
      long now) {
    this.destinations = destinations;
    this.cluster = loaded.cluster();
    this.scheduler = scheduler;
    this.writes = writes;
    Inspector inspector = scheduler.inspect(now);
    loaded.state().attempts().forEach(live -> watch(live.attempt().id(), inspector));
  }

  public List<String> destinations(Person person) {
    return List.copyOf(destinations.of(person).values());
  }

  /** Refuses jobs that ask for notices which nobody would get. */
  public void check(List<JobSpec> specs, Person person) {
    for (int index = 0; index < specs.size(); index++) {
      if (specs.get(index).options().notices() != null && destinations.of(person).isEmpty()) {
        throw new Refusal(
            Refusal.Kind.INVALID,
            index,
            "notify",
            "this server has no address or webhook for %s; leave this out, or ask an admin"
                .formatted(person.user()));
      }
    }
  }

  public OptionalLong nextAlarm() {
    return byTime.isEmpty() ? OptionalLong.empty() : OptionalLong.of(byTime.first().at());
  }

  public void follow(List<Event> events, Inspector inspector, long now) {
    for (Event event : events) {
      if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)
          && job.spec().options().notices() != null) {
        tell(job, Occasion.START, () -> News.ofStart(job, attempt), now);
        watch(attempt.id(), inspector);
      } else if (event instanceof Event.AttemptEnded ended
          && ended.job().spec().options().notices() != null) {
        ended(ended, now);
      } else if (event instanceof Event.JobUpdated updated
          && wants(updated.job(), Occasion.NEAR_LIMIT)) {
        List.copyOf(alarms.keySet()).stream()
            .filter(id -> id.job() == updated.job().id())
            .forEach(id -> watch(id, inspector));
      } else if (event instanceof Event.Judged judged
          && judged.attempt().equals(causes.get(judged.attempt().job()))) {
        verdicts.put(judged.attempt().job(), judged.verdict());
      } else if (event instanceof Event.JobEnded(JobStatus status)
          && status.job().spec().options().notices() != null) {
        ended(status, now);
      }
    }
    while (!byTime.isEmpty() && byTime.first().at() <= now) {
      ring(byTime.first().attempt(), inspector, now);
    }
  }

  private void ended(Event.AttemptEnded ended, long now) {
    forget(ended.attempt().id());
    Receipt receipt = ended.receipt();
    if (receipt != null) {
      tell(ended.job(), Occasion.PREEMPTION, () -> News.ofPreemption(ended, receipt), now);
    }
    // Of several tasks, the job's cause may be another's failure than the last.
    if (ended.job().spec().taskCount() == 1) {
      causes.put(ended.job().id(), ended.attempt().id());
      verdicts.remove(ended.job().id());
    }
  }

  private void ended(JobStatus status, long now) {
    Job job = status.job();
    Occasion occasion =
        News.isFailure(status) && wants(job, Occasion.FAILURE) ? Occasion.FAILURE : Occasion.END;
    tell(job, occasion, () -> News.ofEnd(status, occasion, verdicts.get(job.id())), now);
    told.remove(job.id());
    causes.remove(job.id());
    verdicts.remove(job.id());
  }

  private void watch(AttemptId id, Inspector inspector) {
    forget(id);
    if (scheduler.liveJob(id.job()).filter(job -> wants(job, Occasion.NEAR_LIMIT)).isPresent()) {
      inspector
          .groupOf(id)
          .map(GroupSpec::timeLimit)
          .ifPresent(
              limit -> {
                long start = inspector.attempt(id).orElseThrow().attempt().startedAt();
                alarms.put(id, new Alarm(start + Math.round(NEAR * limit.toMillis()), id));
                byTime.add(alarms.get(id));
              });
    }
  }

  private void forget(AttemptId id) {
    Optional.ofNullable(alarms.remove(id)).ifPresent(byTime::remove);
  }

  private void ring(AttemptId id, Inspector inspector, long now) {
    forget(id);
    Job job = scheduler.liveJob(id.job()).orElseThrow();
    LiveState.LiveAttempt live = inspector.attempt(id).orElseThrow();
    long limit = requireNonNull(inspector.groupOf(id).orElseThrow().timeLimit()).toMillis();
    if (live.stop() == null) {
      tell(job, Occasion.NEAR_LIMIT, () -> News.ofNearLimit(job, live.attempt(), limit, now), now);
    }
  }

  private static boolean wants(Job job, Occasion occasion) {
    List<Occasion> wanted = job.spec().options().notices();
    return wanted != null && wanted.contains(occasion);
  }

  private void tell(Job job, Occasion occasion, Supplier<News> news, long now) {
    if (!wants(job, occasion)
        || !told.computeIfAbsent(job.id(), _ -> EnumSet.noneOf(Occasion.class)).add(occasion)) {
      return;
    }
    Instant at = Instant.ofEpochMilli(now + scheduler.clockOffset());
    destinations
        .of(scheduler.inspect(now).person(job.user()))
        .forEach(
            (name, address) -> {
              Notice notice =
                  news.get().notice(cluster, at, name.equals(Destinations.MAIL) ? address : null);
              writes.accept(
                  new Write.NoticeQueued(
                      new StoredNotice(
                          job.id(),
                          occasion.code(),
                          name,
                          now,
                          Json.MAPPER.writeValueAsString(notice))));
            });
  }
}
