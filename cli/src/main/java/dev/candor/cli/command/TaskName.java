package dev.candor.cli.command;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A job's id, or as in Slurm one of its tasks: 41_7. */
public record TaskName(String job, @Nullable Integer task) {
  private static final Pattern FORM = Pattern.compile("(.*\\d)_(\\d{1,7})");

  public static TaskName parse(String text) {
    Matcher parts = FORM.matcher(text);
    return parts.matches()
        ? new TaskName(parts.group(1), Integer.valueOf(parts.group(2)))
        : new TaskName(text, null);
  }
}
