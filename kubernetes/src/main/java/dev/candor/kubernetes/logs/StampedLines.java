package dev.candor.kubernetes.logs;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Adds one answer of a kubelet, each of whose lines begins with its time, to a copy. The API has no
 * offset, so it finds its place by the time of a line that the copy has.
 */
final class StampedLines {
  private static final byte[] GAP =
      "\n[candor: some output is missing here, because its kubelet had rotated the log]\n"
          .getBytes(StandardCharsets.UTF_8);

  /** Lines of stdout and stderr may be out of order by so much. */
  private static final Duration DISORDER = Duration.ofMillis(50);

  private static final Pattern STAMP = Pattern.compile("\\d{4}-[\\dT:.Z+-]{15,35}");
  private static final int LONGEST_STAMP = 40;
  private static final int PIECE = 64 << 10;

  private final LogFile copy;
  private final Runnable onGrowth;
  private final StringBuilder stamp = new StringBuilder();
  private final ByteArrayOutputStream fresh = new ByteArrayOutputStream();

  /** Null once its line has come, or cannot any more. */
  private LogFile.@Nullable Mark sought;

  private LogFile.@Nullable Mark latest;
  private boolean inStamp = true;
  private boolean hasPassedOver;

  /** Of what comes next, the copy has so much. */
  private long known;

  StampedLines(LogFile copy, Runnable onGrowth) {
    this.copy = copy;
    this.onGrowth = onGrowth;
    this.sought = copy.mark();
    this.latest = sought;
    this.known = sought == null ? copy.length() : 0;
  }

  /** What to add to the request. */
  String options() {
    return "&timestamps=true"
        + (sought == null
            ? ""
            : "&sinceTime=" + Instant.ofEpochSecond(time(sought.stamp()).getEpochSecond() - 1));
  }

  /**
   * Returns false if the kubelet broke off with words of its own, as it does for a log that is
   * gone.
   */
  boolean copy(InputStream answer) throws IOException {
    byte[] piece = new byte[PIECE];
    boolean stamped = true;
    for (int count = answer.read(piece); count >= 0; count = stamped ? answer.read(piece) : -1) {
      for (int at = 0; at < count && stamped; at++) {
        stamped = take(piece[at]);
      }
      flush();
    }
    if (sought != null && hasPassedOver) {
      fresh.writeBytes(GAP);
      flush();
    }
    return stamped;
  }

  private boolean take(byte next) {
    if (!inStamp) {
      if (sought != null) {
        hasPassedOver = true;
      } else if (known > 0) {
        known--;
      } else {
        fresh.write(next);
      }
      if (next == '\n') {
        inStamp = true;
        stamp.setLength(0);
      }
    } else if (next != ' ') {
      stamp.append((char) next);
    } else if (STAMP.matcher(stamp).matches()) {
      inStamp = false;
      begin(stamp.toString());
    } else {
      return false;
    }
    return stamp.length() <= LONGEST_STAMP;
  }

  private void begin(String line) {
    if (sought != null && sought.stamp().equals(line)) {
      known = copy.length() - sought.offset();
      sought = null;
    } else if (sought != null && time(line).isAfter(time(sought.stamp()).plus(DISORDER))) {
      fresh.writeBytes(GAP);
      sought = null;
    }
    if (sought == null && (latest == null || !latest.stamp().equals(line))) {
      latest = new LogFile.Mark(line, copy.length() + fresh.size() - known);
    }
  }

  private void flush() throws IOException {
    if (fresh.size() > 0 && copy.append(fresh.toByteArray(), latest)) {
      onGrowth.run();
    }
    fresh.reset();
  }

  private static Instant time(CharSequence stamp) {
    try {
      return OffsetDateTime.parse(stamp).toInstant();
    } catch (DateTimeParseException _) {
      return Instant.EPOCH;
    }
  }
}
