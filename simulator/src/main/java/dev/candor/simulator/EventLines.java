package dev.candor.simulator;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.node.Node;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.SavedClocks;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Writes a simulation's events as JSON lines, with jobs by name and times in seconds. */
public final class EventLines implements Consumer<List<Event>> {
  /** A live job, and what it was last said to wait for. */
  private static final class Told {
    final String name;
    long clock;
    @Nullable Wait wait;

    Told(String name) {
      this.name = name;
    }
  }

  private final Writer output;
  private final Map<Long, Told> jobs = new HashMap<>();
  private final Map<Long, Set<Told>> byClock = new HashMap<>();
  private final SavedClocks clocks = new SavedClocks(List.of());

  public EventLines(Writer output) {
    this.output = output;
  }

  /** Takes the events of one pass. */
  @Override
  public void accept(List<Event> events) {
    events.forEach(this::write);
    var _ = clocks.takeChanges();
    // Only at the end of a pass is it known who is still on a clock whose reason changed.
    for (Event event : events) {
      if (event instanceof Event.ReasonChanged changed) {
        clocks.under(changed.clock()).stream()
            .flatMap(clock -> byClock.getOrDefault(clock, Set.of()).stream())
            .forEach(job -> tell(changed.at(), job, changed.waiting()));
      }
    }
  }

  private void write(Event event) {
    switch (event) {
      case Event.ClockSaved saved -> {
        var _ = clocks.save(saved.clock(), saved.followed(), saved.at());
      }
      case Event.JobAccepted(Job job) -> {
        jobs.put(job.id(), new Told(job.spec().name()));
        write(
            job.submittedAt(),
            "job_accepted",
            job.spec().name(),
            line -> line.put("user", job.user()).put("queue", job.queue()));
      }
      case Event.AttemptStarted(Job job, Attempt attempt) ->
          write(
              attempt.startedAt(),
              "attempt_started",
              job.spec().name(),
              line -> {
                identify(line, attempt);
                attempt.devices().forEach(device -> line.withArrayProperty("devices").add(device));
              });
      case Event.AttemptEnded ended ->
          write(
              ended.at(),
              "attempt_ended",
              ended.job().spec().name(),
              line -> describe(line, ended));
      case Event.JobEnded(JobStatus status) -> {
        move(told(status.job().id()), 0);
        write(
            requireNonNull(status.endedAt()),
            "job_ended",
            status.job().spec().name(),
            line ->
                line.put("state", status.state().code())
                    .put("message", status.message())
                    .putPOJO("waited_seconds", status.waited().seconds()));
      }
      case Event.JobWaiting(long at, Job job, Wait waiting) -> tell(at, told(job.id()), waiting);
      case Event.JobSaved(JobProgress progress) -> move(told(progress.job()), progress.clock());
      case Event.NodeChanged(Node node) ->
          write(
              node.changedAt(),
              "node_changed",
              null,
              line -> line.put("node", node.spec().name()).put("state", node.state().code()));
      case Event.ReasonChanged _,
          Event.Judged _,
          Event.JobUpdated _,
          Event.JobReshaped _,
          Event.StopRescinded _,
          Event.NodeRemoved _,
          Event.WindowSaved _,
          Event.GpusIdle _,
          Event.StopOrdered _,
          Event.TaskSaved _,
          Event.TaskCleared _,
          Event.UnsuccessfulSaved _,
          Event.SharedClockChanged _,
          Event.SpendingSaved _,
          Event.AttestationSaved _,
          Event.UseSaved _ -> {}
    }
  }

  private Told told(long job) {
    return requireNonNull(jobs.get(job));
  }

  private void move(Told job, long clock) {
    if (job.clock != clock) {
      byClock.computeIfPresent(
          job.clock, (_, others) -> others.remove(job) && others.isEmpty() ? null : others);
      job.clock = clock;
      if (clock == 0) {
        job.wait = null;
      } else {
        byClock.computeIfAbsent(clock, _ -> new LinkedHashSet<>()).add(job);
      }
    }
  }

  private void tell(long at, Told job, Wait wait) {
    Long holder = wait.forJob();
    if (job.wait == null
        || job.wait.reason() != wait.reason()
        || !Objects.equals(job.wait.forJob(), holder)) {
      job.wait = wait;
      write(
          at,
          "job_waiting",
          job.name,
          line -> {
            line.put("reason", wait.reason().code());
            if (holder != null) {
              line.put("for_job", told(holder).name);
            }
            line.put("message", wait.message());
          });
    }
  }

  private static void identify(ObjectNode line, Attempt attempt) {
    line.put("task", attempt.id().task())
        .put("attempt", attempt.id().number())
        .put("node", attempt.node());
  }

  private void describe(ObjectNode line, Event.AttemptEnded ended) {
    identify(line, ended.attempt());
    line.put("termination", ended.outcome().termination().code());
    Receipt receipt = ended.receipt();
    if (receipt != null) {
      line.put("for_job", told(receipt.beneficiary().job()).name)
          .put("rule", receipt.beneficiary().rule().code());
      line.put("ran_seconds", seconds(receipt.ranMillis())).putPOJO("lost", receipt.lost());
    }
    line.put("message", ended.outcome().message());
  }

  private static BigDecimal seconds(long millis) {
    return BigDecimal.valueOf(millis, 3).stripTrailingZeros();
  }

  private void write(long at, String event, @Nullable String job, Consumer<ObjectNode> details) {
    ObjectNode line = Json.MAPPER.createObjectNode().put("at", seconds(at)).put("event", event);
    if (job != null) {
      line.put("job", job);
    }
    details.accept(line);
    try {
      output.write(Json.MAPPER.writeValueAsString(line) + "\n");
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
