package dev.candor.slurm.cluster;

import dev.candor.model.task.TaskList;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job as a user names it: 41, 41_7, 41_[1-3] or 41.0.
 *
 * @param tasks null for all
 */
public record JobRef(String id, @Nullable TaskList tasks, @Nullable String step) {
  private static final Pattern FORM =
      Pattern.compile(
          "0*(\\d{1,18})(?:_(?:\\*|\\[?([\\d,:-]+)(?:%\\d+)?]?))?(?:\\.(\\d{1,9}|batch|extern))?");

  public static Optional<JobRef> parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    try {
      return parts.matches()
          ? Optional.of(
              new JobRef(
                  parts.group(1),
                  parts.group(2) == null ? null : TaskList.parse(parts.group(2)),
                  parts.group(3)))
          : Optional.empty();
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }
}
