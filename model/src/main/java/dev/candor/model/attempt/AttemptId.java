package dev.candor.model.attempt;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.candor.model.text.Words;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names an attempt for ever. The epoch of the server that started it keeps the id unique even if an
 * older copy of the store is put back.
 *
 * @param task from 0
 * @param number from 1
 */
public record AttemptId(long job, int task, int number, long epoch)
    implements Comparable<AttemptId> {
  private static final Pattern FORM =
      Pattern.compile("(\\d{1,18})\\.(\\d{1,9})\\.(\\d{1,9})-([0-9a-z]{1,12})");
  private static final Comparator<AttemptId> ORDER =
      Comparator.comparingLong(AttemptId::job)
          .thenComparingInt(AttemptId::task)
          .thenComparingInt(AttemptId::number)
          .thenComparingLong(AttemptId::epoch);

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static AttemptId parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(Words.quote(text) + " is not an attempt's id");
    }
    return new AttemptId(
        Long.parseLong(parts.group(1)),
        Integer.parseInt(parts.group(2)),
        Integer.parseInt(parts.group(3)),
        Long.parseLong(parts.group(4), Character.MAX_RADIX));
  }

  @Override
  public int compareTo(AttemptId other) {
    return ORDER.compare(this, other);
  }

  /** A record's own would give the million tasks of a thousand arrays only 32,000 values. */
  @Override
  public int hashCode() {
    return Long.hashCode(((job * 1_000_003 + number) * 31 + epoch) * 1_000_003 + task);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AttemptId id
        && job == id.job
        && task == id.task
        && number == id.number
        && epoch == id.epoch;
  }

  /** Safe as a file name. */
  @JsonValue
  @Override
  public String toString() {
    return job + "." + task + "." + number + "-" + Long.toString(epoch, Character.MAX_RADIX);
  }
}
