package dev.candor.slurm.request;

import dev.candor.client.RefusedException;
import dev.candor.importers.draft.Entries;
import dev.candor.model.api.JobView;
import dev.candor.slurm.cluster.GangElement;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * An array whose elements span nodes. Each becomes a job, with the labels of a {@link GangElement}.
 */
public final class GangArray implements Batch {
  /** As many as Slurm takes by default. */
  private static final int MOST_ELEMENTS = 1_001;

  private final Entries file;
  private final ArrayIndexes indexes;
  private final Dependencies dependencies;

  GangArray(Entries file, ArrayIndexes indexes, Dependencies dependencies) {
    if (indexes.tasks().size() > MOST_ELEMENTS) {
      throw new Unavailable(
          "Invalid job array specification: at most %s elements may span nodes"
              .formatted(MOST_ELEMENTS));
    }
    this.file = file;
    this.indexes = indexes;
    this.dependencies = dependencies;
  }

  @Override
  public Entries file() {
    return file;
  }

  /**
   * Gives the elements in order. They are held until all are in, so that a refusal leaves nothing
   * running.
   */
  public List<JobView> submit(Session session, Options options) {
    Function<Entries, JobView> sender = new Submitter(session).sender(file, options);
    List<JobView> jobs = new ArrayList<>();
    try {
      indexes
          .tasks()
          .numbers()
          .forEach(index -> jobs.add(sender.apply(element(index, jobs).put("hold", true))));
    } catch (Unavailable | SlurmError refusal) {
      jobs.reversed().forEach(job -> session.client().cancel(job.id()));
      throw refusal;
    }
    if (!options.has("hold")) {
      for (JobView job : jobs) {
        // One whose dependency has failed is cancelled already.
        if (!job.state().hasEnded()) {
          release(session, job.id());
        }
      }
    }
    return jobs;
  }

  private static void release(Session session, String job) {
    try {
      session.client().release(job);
    } catch (RefusedException refusal) {
      if (!session.client().job(job).value().state().hasEnded()) {
        throw refusal;
      }
    }
  }

  public Entries first() {
    return element(indexes.tasks().get(0), List.of());
  }

  private Entries element(int index, List<JobView> earlier) {
    Entries labels = copy("labels").put(GangElement.INDEX, Integer.toString(index));
    Entries env = copy("env").put("SLURM_ARRAY_TASK_ID", Integer.toString(index));
    // Only the supervisor knows the first one's id.
    env.put("SLURM_ARRAY_JOB_ID", earlier.isEmpty() ? "" : earlier.getFirst().id());
    earlier.stream().limit(1).forEach(first -> labels.put(GangElement.ARRAY, first.id()));
    Entries job = new Entries().putAll(file).put("labels", labels).put("env", env);
    dependencies.addTo(job, index, lane(earlier));
    MailTypes.shareOut(job, earlier.isEmpty(), earlier.size() == indexes.tasks().size() - 1);
    return job;
  }

  private Entries copy(String key) {
    Entries copy = new Entries();
    if (file.plain().get(key) instanceof Map<?, ?> values) {
      values.forEach((name, value) -> copy.put(name.toString(), value));
    }
    return copy;
  }

  /**
   * Under %N the elements run in N lanes. Each waits for all before it in its own, since one
   * between may be cancelled.
   */
  private List<String> lane(List<JobView> earlier) {
    int lanes = indexes.mostAtOnce();
    return lanes == 0
        ? List.of()
        : IntStream.iterate(earlier.size() - lanes, place -> place >= 0, place -> place - lanes)
            .mapToObj(place -> earlier.get(place).id())
            .toList();
  }
}
