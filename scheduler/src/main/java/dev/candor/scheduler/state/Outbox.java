package dev.candor.scheduler.state;

import static java.util.Objects.requireNonNull;

import dev.candor.model.event.Event;
import dev.candor.model.job.Wait;
import dev.candor.model.text.Message;
import dev.candor.scheduler.backlog.Waits;
import dev.candor.scheduler.budget.Budgets;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.queues.QueueTree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The events, and the rows to save, that leave at the end of the next pass. */
public final class Outbox {
  private final Waits waits;
  private final QueueTree queues;
  private final Budgets budgets;
  private final List<ActiveJob> unsavedJobs = new ArrayList<>();
  private final List<ActiveTask> unsavedTasks = new ArrayList<>();
  private List<Event> events = new ArrayList<>();

  Outbox(Waits waits, QueueTree queues, Budgets budgets) {
    this.budgets = budgets;
    this.waits = waits;
    this.queues = queues;
  }

  void add(Event event) {
    events.add(event);
  }

  void saveLater(ActiveJob job) {
    if (job.markUnsaved()) {
      unsavedJobs.add(job);
    }
  }

  public void saveLater(ActiveTask task) {
    if (task.markUnsaved()) {
      unsavedTasks.add(task);
    }
  }

  List<Event> take(Function<ActiveJob, Wait> explain, long now) {
    waits.settle(unsavedJobs, explain, events, now);
    unsavedJobs.stream().filter(job -> !job.hasEnded()).forEach(job -> job.save(events::add));
    unsavedTasks.stream().filter(task -> !task.job().hasEnded()).forEach(this::save);
    queues.save(events, now);
    budgets.save(events);
    return handOver();
  }

  List<Event> takeUnrecorded(long now) {
    waits.settle(
        unsavedJobs,
        job -> new Wait(requireNonNull(job.waits().reason()), Message.plain(""), null, now),
        new ArrayList<>(),
        now);
    return handOver();
  }

  private void save(ActiveTask task) {
    if (task.state() != ActiveTask.State.FINISHED) {
      task.markStored();
      events.add(new Event.TaskSaved(task.progress()));
    } else if (task.isStored()) {
      events.add(new Event.TaskCleared(task.job().id(), task.index()));
    }
  }

  private List<Event> handOver() {
    unsavedJobs.forEach(ActiveJob::markSaved);
    unsavedJobs.clear();
    unsavedTasks.forEach(ActiveTask::markSaved);
    unsavedTasks.clear();
    List<Event> done = events;
    events = new ArrayList<>();
    return done;
  }
}
