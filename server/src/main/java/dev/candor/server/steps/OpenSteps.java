package dev.candor.server.steps;

import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.step.StepMessage;
import dev.candor.model.text.Words;
import dev.candor.server.loop.Observer;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The steps that this server carries. It bounds their number, and wakes those that wait for a task.
 */
public final class OpenSteps implements Observer {
  private final int most;
  private final Map<Long, Set<ClientStep>> byJob = new ConcurrentHashMap<>();
  private final Map<String, Integer> byUser = new HashMap<>();
  private final Set<String> ids = ConcurrentHashMap.newKeySet();

  /** Their windows may take an eighth of the heap. */
  public OpenSteps(MeterRegistry registry) {
    most = Math.clamp(Runtime.getRuntime().maxMemory() / 8 / StepMessage.WINDOW, 64, 16_384);
    Gauge.builder("candor.steps.open", ids, Set::size)
        .description("Steps that run, or wait for their task")
        .register(registry);
  }

  /** Returns why not, if there is no room. A user may have three times what is still free. */
  synchronized Optional<String> add(ClientStep step) {
    int own = byUser.getOrDefault(step.user(), 0);
    if (own >= 3 * (most - ids.size())) {
      return Optional.of(
          "%s has %s open, and all users together have %s of the %s that this server allows; end some, or ask an admin to give the server a larger heap"
              .formatted(step.user(), Words.count(own, "step"), ids.size(), most));
    }
    byUser.put(step.user(), own + 1);
    byJob.computeIfAbsent(step.job(), _ -> ConcurrentHashMap.newKeySet()).add(step);
    ids.add(step.id());
    return Optional.empty();
  }

  synchronized void remove(ClientStep step) {
    if (ids.remove(step.id())) {
      byUser.computeIfPresent(step.user(), (_, count) -> count == 1 ? null : count - 1);
      byJob.computeIfPresent(
          step.job(), (_, others) -> others.remove(step) && others.isEmpty() ? null : others);
    }
  }

  /** By id. */
  public Set<String> openIn(long job) {
    return byJob.getOrDefault(job, Set.of()).stream()
        .map(ClientStep::id)
        .collect(Collectors.toSet());
  }

  boolean hasMainStep(long job) {
    return byJob.getOrDefault(job, Set.of()).stream().anyMatch(ClientStep::isMain);
  }

  @Override
  public void loaded(Loaded loaded, long now) {}

  @Override
  public void dropped(long now) {
    byJob.keySet().forEach(this::wake);
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    for (Event event : byJob.isEmpty() ? List.<Event>of() : events) {
      if (event instanceof Event.AttemptStarted(Job job, _)) {
        wake(job.id());
      } else if (event instanceof Event.JobEnded(JobStatus status)) {
        wake(status.job().id());
      }
    }
  }

  private void wake(long job) {
    byJob.getOrDefault(job, Set.of()).forEach(ClientStep::wake);
  }
}
