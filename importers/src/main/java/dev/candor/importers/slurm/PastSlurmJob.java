package dev.candor.importers.slurm;

import dev.candor.model.resource.Resources;
import java.time.Duration;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A job that ran, as sacct tells of it. Times are seconds, of the clock that sacct printed.
 *
 * @param ready when it could first have started, holds and dependencies aside
 * @param resources of all its nodes together
 * @param labels its partition, account and qos, where known
 */
public record PastSlurmJob(
    int line,
    String id,
    String user,
    long ready,
    long started,
    long ran,
    Resources resources,
    int nodes,
    @Nullable Duration timeLimit,
    boolean failed,
    SortedMap<String, String> labels) {
  public static final String PARTITION = "partition";
}
