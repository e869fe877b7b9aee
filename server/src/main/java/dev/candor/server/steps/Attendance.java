package dev.candor.server.steps;

import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.JobCommands;
import dev.candor.server.loop.Observer;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Cancels an interactive job that has no client, so that it neither starts for nobody nor holds its
 * room.
 */
public final class Attendance implements Observer, AutoCloseable {
  /** In looks. It is time for a client to find a server that has restarted or taken over. */
  private static final int PATIENCE = 30;

  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  private final OpenSteps steps;

  /** By job. Counted in looks, so that a pause of this server does not pass for the client's. */
  private final Map<Long, Integer> absences = new ConcurrentHashMap<>();

  private volatile @Nullable Thread thread;

  public Attendance(OpenSteps steps) {
    this.steps = steps;
  }

  public void follow(DecisionLoop loop) {
    thread =
        Thread.ofVirtual()
            .name("candor-attendance")
            .start(
                () -> {
                  try {
                    while (true) {
                      Thread.sleep(BETWEEN_LOOKS);
                      look()
                          .forEach(
                              job -> {
                                var _ = loop.submit(JobCommands.abandon(job));
                              });
                    }
                  } catch (InterruptedException _) {
                    // The server stops.
                  }
                });
  }

  /** Gives the jobs whose time is up, and then waits as long again for them. */
  List<Long> look() {
    absences.replaceAll((job, looks) -> steps.hasMainStep(job) ? 0 : looks % PATIENCE + 1);
    return absences.entrySet().stream()
        .filter(job -> job.getValue() == PATIENCE)
        .map(Map.Entry::getKey)
        .toList();
  }

  @Override
  public void loaded(Loaded loaded, long now) {
    absences.clear();
    loaded.state().jobs().forEach(live -> watch(live.job()));
  }

  @Override
  public void dropped(long now) {
    absences.clear();
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    for (Event event : events) {
      if (event instanceof Event.JobAccepted(Job job)) {
        watch(job);
      } else if (event instanceof Event.JobEnded(JobStatus status)) {
        absences.remove(status.job().id());
      }
    }
  }

  private void watch(Job job) {
    if (job.spec().options().interactive()) {
      absences.put(job.id(), 0);
    }
  }

  @Override
  public void close() {
    Optional.ofNullable(thread).ifPresent(Thread::interrupt);
  }
}
