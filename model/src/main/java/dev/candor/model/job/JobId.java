package dev.candor.model.job;

import dev.candor.model.text.Words;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job's id in a federation, such as {@code east-41}: its cluster, and its number there. */
public record JobId(String cluster, long number) {
  private static final String CLUSTER = "[a-z][a-z0-9_-]{0,30}";
  private static final Pattern FORM = Pattern.compile("(" + CLUSTER + ")-(\\d{1,18})");

  public static Optional<JobId> parse(String text) {
    Matcher parts = FORM.matcher(text);
    return parts.matches()
        ? Optional.of(new JobId(parts.group(1), Long.parseLong(parts.group(2))))
        : Optional.empty();
  }

  /** Returns a cluster's name, or throws a message for the user. */
  public static String clusterName(String name) {
    if (!name.matches(CLUSTER)) {
      throw new IllegalArgumentException(
          Words.quote(name)
              + " is not a valid name for a cluster; use a small letter, and then up to 30 small letters, digits, _ and -");
    }
    return name;
  }

  @Override
  public String toString() {
    return cluster + "-" + number;
  }
}
