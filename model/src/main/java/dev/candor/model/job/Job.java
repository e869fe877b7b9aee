package dev.candor.model.job;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
        .mapToObj(index -> dependency(index, after.get(index).toString()))
        .distinct()
        .toList();
  }

  /** The first format knew only success, so there the ids alone say it all. */
  private Dependency dependency(int index, String other) {
    return index < spec.after().size()
        ? spec.after().get(index).withJob(other)
        : Dependency.on(Dependency.Condition.SUCCESS, other);
  }

  /** Whether it can start only after the failure that this, or another like it, waits for. */
  public boolean hangsOnFailure(Dependency dependency) {
    return (spec.options().anyDependency() ? spec.after().stream() : Stream.of(dependency))
        .allMatch(other -> other.condition() == Dependency.Condition.FAILURE);
  }

  public Job withSubmitter(Submitter other) {
    return new Job(id, other, queue, submittedAt, spec, asked, after);
  }
}
