package dev.candor.server.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.server.backlog.BacklogLimits;
import dev.candor.server.backlog.Inheritances;
import dev.candor.server.backlog.JobFootprint;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.database.Stores;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BacklogTest {
  private static final long HEAP = 256 << 20;
  private static final long CAPACITY = 80 << 20;

  private BacklogLimits backlog;
  private long lastId;

  @BeforeEach
  void start(@TempDir Path folder) {
    try (Store store = Stores.sqlite(folder.resolve("db"), new SimpleMeterRegistry())) {
      Loaded loaded = store.load(1);
      backlog = new BacklogLimits(loaded.state(), new Inheritances(loaded, _ -> {}), HEAP);
    }
  }

  private List<Job> fill(String user) {
    JobSpec spec = JobFile.parse("command: " + "x".repeat(100_000)).jobs().getFirst();
    List<Job> jobs = new ArrayList<>();
    while (catchThrowable(() -> backlog.check(user, JobFootprint.of(spec))) == null) {
      jobs.add(
          new Job(++lastId, new Submitter(user, false, null), "default", 0, spec, null, List.of()));
      backlog.add(jobs.getLast());
    }
    return jobs;
  }

  @Test
  void eachUserWhoFillsItLeavesRoomForTheNext() {
    assertThat(
            Stream.of("ann", "bob", "cy")
                .map(user -> fill(user).size() * 101_800.0 / CAPACITY)
                .map(part -> Math.round(100 * part)))
        .containsExactly(75L, 19L, 5L);
  }

  @Test
  void jobsThatEndGiveAllTheirRoomBack() {
    List<Job> jobs = fill("ann");

    backlog.release(
        jobs.stream()
            .<Event>map(
                job ->
                    new Event.JobEnded(
                        new JobStatus(
                            job, JobState.CANCELLED, null, null, null, null, null, null, null)))
            .toList());

    assertThat(fill("ann")).hasSameSizeAs(jobs);
  }
}
