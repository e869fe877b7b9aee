package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.event.Event;
import dev.candor.model.job.Wait;
import dev.candor.scheduler.queues.QueueTree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The events, and the rows to save, that leave at the end of the next pass. */
final class Outbox {
  private final Waits waits;
  private final QueueTree queues;
  private final List<ActiveJob> unsavedJobs = new ArrayList<>();
  private final List<ActiveTask> unsavedTasks = new ArrayList<>();
  private List<Event> events = new ArrayList<>();

  Outbox(Waits waits, QueueTree queues) {
    this.waits = waits;
    this.queues = queues;
  }

  void add(Event event) {
    events.add(event);
  }

  void saveLater(ActiveJob job) {
    if (!job.unsaved) {
      job.unsaved = true;
      unsavedJobs.add(job);
    }
  }

  void saveLater(ActiveTask task) {
    if (!task.unsaved) {
      task.unsaved = true;
      unsavedTasks.add(task);
    }
  }

  List<Event> take(Function<ActiveJob, Wait> explain, long now) {
    waits.settle(unsavedJobs, explain, events, now);
    unsavedJobs.stream()
        .filter(job -> !job.ended)
        .forEach(job -> events.add(new Event.JobSaved(job.save())));
    unsavedTasks.stream().filter(task -> !task.job.ended).forEach(this::save);
    queues.save(events, now);
    return handOver();
  }

  List<Event> takeUnrecorded(long now) {
    waits.settle(
        unsavedJobs,
        job -> new Wait(requireNonNull(job.waits.reason()), "", null, now),
        new ArrayList<>(),
        now);
    return handOver();
  }

  private void save(ActiveTask task) {
    if (task.state != ActiveTask.State.FINISHED) {
      task.stored = true;
      events.add(new Event.TaskSaved(task.save()));
    } else if (task.stored) {
      events.add(new Event.TaskCleared(task.job.id(), task.index));
    }
  }

  private List<Event> handOver() {
    unsavedJobs.forEach(job -> job.unsaved = false);
    unsavedJobs.clear();
    unsavedTasks.forEach(task -> task.unsaved = false);
    unsavedTasks.clear();
    List<Event> done = events;
    events = new ArrayList<>();
    return done;
  }
}
