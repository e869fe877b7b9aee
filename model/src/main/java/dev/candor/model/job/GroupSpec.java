package dev.candor.model.job;

import dev.candor.model.resource.Resources;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Identical tasks of a job. The one group of a plain job has an empty name. */
public record GroupSpec(
    String name,
    List<String> command,
    int count,
    Resources resources,
    SortedMap<String, String> nodeSelector,
    SortedMap<String, String> env,
    @Nullable String workdir,
    @Nullable Duration timeLimit,
    int retries,
    @Nullable String image) {

  public GroupSpec withTerms(Resources resources, @Nullable Duration timeLimit) {
    return new GroupSpec(
        name, command, count, resources, nodeSelector, env, workdir, timeLimit, retries, image);
  }
}
