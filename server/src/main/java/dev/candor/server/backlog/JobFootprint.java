package dev.candor.server.backlog;

import dev.candor.model.job.Dependency;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.task.TaskList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An estimate of the heap that a live job takes, in bytes. */
public final class JobFootprint {
  /**
   * Jobs that each ask for something else take half as much again, for which the rest of the heap
   * has room.
   */
  private static final int JOB = 1_000;

  private static final int GROUP = 500;

  /** A string, and its place in a list or a map. */
  private static final int TEXT = 70;

  private JobFootprint() {}

  /** Of one submit. */
  public static long of(
      List<JobSpec> specs, Submitter submitter, @Nullable Inheritance inheritance) {
    return specs.stream().mapToLong(spec -> of(spec) + of(submitter.folder())).sum()
        + (inheritance == null ? 0 : of(inheritance.env()));
  }

  public static long of(JobSpec spec) {
    long bytes =
        JOB
            + of(spec.name())
            + of(spec.options().output())
            + of(spec.labels())
            + of(spec.after().stream().map(Dependency::job).toList())
            + of(spec.options().indexes())
            + of(spec.options().only())
            + of(Objects.requireNonNullElse(spec.options().avoidNodes(), List.of()))
            + of(Objects.requireNonNullElse(spec.options().onlyNodes(), List.of()));
    for (GroupSpec group : spec.groups()) {
      bytes +=
          GROUP
              + of(group.command())
              + of(group.env())
              + of(group.nodeSelector())
              + of(group.workdir())
              + of(group.image());
    }
    return bytes;
  }

  private static long of(@Nullable TaskList tasks) {
    return tasks == null ? 0 : (long) TEXT * tasks.runs().size();
  }

  public static long of(Map<String, String> pairs) {
    return of(pairs.keySet()) + of(pairs.values());
  }

  private static long of(Collection<String> texts) {
    long bytes = 0;
    for (String text : texts) {
      bytes += of(text);
    }
    return bytes;
  }

  public static long of(@Nullable String text) {
    if (text == null) {
      return 0;
    }
    // One letter beyond Latin-1 doubles the size of them all.
    return TEXT + (text.chars().allMatch(letter -> letter < 0x100) ? 1L : 2L) * text.length();
  }
}
