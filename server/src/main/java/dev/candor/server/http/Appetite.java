package dev.candor.server.http;

import dev.candor.server.intake.Cost;
import dev.candor.server.intake.Intake;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An estimate of the most heap that a request takes while it is worked on. */
final class Appetite {
  /** A value of two characters takes some 80 bytes once it is read. */
  private static final long PER_BYTE = 40;

  private static final long PER_ITEM = 2 << 10;

  private Appetite() {}

  static long of(Cost cost, Query query, byte[] body) {
    return switch (cost) {
      case FORECAST, REPORT -> Intake.HEAVY_BYTES;
      case LIST -> PER_ITEM * query.limit(0);
      case OUTPUT -> 0;
      case BRIEF ->
          mayHaveAliases(body)
              ? Intake.HEAVY_BYTES
              : Math.min(Intake.HEAVY_BYTES, PER_BYTE * body.length);
    };
  }

  /** With those, a small body can stand for a large one. */
  private static boolean mayHaveAliases(byte[] body) {
    return Stream.of('&', '*')
        .allMatch(sign -> IntStream.range(0, body.length).anyMatch(at -> body[at] == sign));
  }
}
