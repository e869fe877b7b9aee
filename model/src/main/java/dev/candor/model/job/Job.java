package dev.candor.model.job;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An accepted job. Times here and in all stored records are milliseconds since 1970.
 *
 * @param queue the path of its leaf
 * @param spec what runs: as asked, with the queue's defaults and quantum applied
 * @param asked the submitter's own version, where the queue changed it
 * @param after the id of the job of each of the spec's dependencies
 */
public record Job(
    long id,
    Submitter submitter,
    String queue,
    long submittedAt,
    JobSpec spec,
    @Nullable JobSpec asked,
    List<Long> after) {

  public String user() {
    return submitter.user();
  }

  /** The highest id that it uses up. */
  public long lastId() {
    return id + (spec.options().taskIds() ? spec.allTasks().size() - 1 : 0);
  }

  /** The spec's, with each job under its id. */
  public List<Dependency> dependencies() {
    return IntStream.range(0, after.size())
        .mapToObj(index -> new Dependency(conditionAt(index), after.get(index).toString()))
        .distinct()
        .toList();
  }

  /** The first format knew only success, so there the ids alone say it all. */
  private Dependency.Condition conditionAt(int index) {
    return index < spec.after().size()
        ? spec.after().get(index).condition()
        : Dependency.Condition.SUCCESS;
  }

  public Job withSubmitter(Submitter other) {
    return new Job(id, other, queue, submittedAt, spec, asked, after);
  }
}
