package dev.candor.kubernetes.logs;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * Adds one answer of a kubelet, each of whose lines begins with its time, to a copy. The API has no
 * offset, so it finds its place by the time of a line that the copy has.
 */
final class StampedLines {
  private static final byte[] GAP =
      "\n[candor: some output may be missing here, because its kubelet has rotated the log]\n"
          .getBytes(StandardCharsets.UTF_8);

  private static final int SHORTEST_STAMP = 20;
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
  private final boolean missesNothing;

  /** Of what comes next, the copy has so much. */
  private long known;

  /** With {@code missesNothing}, the copy is known to have had all there was a moment ago. */
  StampedLines(LogFile copy, boolean missesNothing, Runnable onGrowth) {
    this.missesNothing = missesNothing;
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
    try {
      for (int count = answer.read(piece); count >= 0; count = stamped ? answer.read(piece) : -1) {
        for (int at = 0; at < count && stamped; at++) {
          stamped = take(piece[at]);
        }
        handed(fresh.size() > 0 && copy.append(fresh.toByteArray(), latest));
      }
    } finally {
      handed(copy.flush());
    }
    return stamped;
  }

  /** Whether the answer has joined on to the copy. */
  boolean hasFoundItsPlace() {
    return sought == null;
  }

  private boolean take(byte next) {
    if (!inStamp) {
      if (known > 0) {
        known--;
      } else if (sought == null) {
        fresh.write(next);
      }
      if (next == '\n') {
        inStamp = true;
        stamp.setLength(0);
      }
    } else if (next != ' ') {
      stamp.append((char) next);
    } else if (stamp.length() >= SHORTEST_STAMP && Character.isDigit(stamp.charAt(0))) {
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
    } else if (sought != null && time(line).isAfter(time(sought.stamp()))) {
      fresh.writeBytes(missesNothing ? new byte[0] : GAP);
      sought = null;
    }
    // Lines of stdout and stderr may be out of order, and none before the mark may be later than
    // it.
    if (sought == null && (latest == null || line.compareTo(latest.stamp()) > 0)) {
      latest = new LogFile.Mark(line, copy.length() + fresh.size() - known);
    }
  }

  private void handed(boolean hasGrown) {
    fresh.reset();
    if (hasGrown) {
      onGrowth.run();
    }
  }

  private static Instant time(CharSequence stamp) {
    try {
      return OffsetDateTime.parse(stamp).toInstant();
    } catch (DateTimeParseException _) {
      return Instant.EPOCH;
    }
  }
}
