package dev.candor.server.http;

import dev.candor.server.intake.Cost;
import dev.candor.server.intake.Intake;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An estimate of the most heap that a request takes while it is worked on. */
final class HeapEstimate {
  /** A value of two characters takes some 80 bytes once it is read. */
  private static final long PER_BYTE = 40;

  private static final long PER_ITEM = 2 << 10;

  private static final Pattern ANCHOR_OR_ALIAS = Pattern.compile("([&*])([^\\s,\\[\\]{}&*]++)");

  private HeapEstimate() {}

  static long of(Cost cost, Query query, byte[] body) {
    return switch (cost) {
      case FORECAST, REPORT -> Intake.HEAVY_BYTES;
      case LIST -> PER_ITEM * query.limit(0);
      case OUTPUT -> 0;
      case BRIEF ->
          PER_BYTE * body.length > Intake.HEAVY_BYTES || mayHaveAliases(body)
              ? Intake.HEAVY_BYTES
              : PER_BYTE * body.length;
    };
  }

  /** With those, a small body can stand for a large one. */
  private static boolean mayHaveAliases(byte[] body) {
    Set<String> anchors = new HashSet<>();
    Matcher word =
        ANCHOR_OR_ALIAS.matcher(new String(body, StandardCharsets.ISO_8859_1).replace("\0", ""));
    while (word.find()) {
      if (word.group(1).equals("&")) {
        anchors.add(word.group(2));
      } else if (anchors.contains(word.group(2))) {
        return true;
      }
    }
    return false;
  }
}
