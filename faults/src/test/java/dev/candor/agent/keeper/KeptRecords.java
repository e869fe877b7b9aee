package dev.candor.agent.keeper;

import dev.candor.model.attempt.AttemptId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Reads a file of records as a keeper does after a boot, and as its agent then hears of them. */
public final class KeptRecords {
  private KeptRecords() {}

  public static List<Ending> endings(Path file) throws IOException {
    try (Records records = new Records(file)) {
      Leftovers.settle(records, 0);
      List<Message> heard =
          records.all().stream().map(record -> Message.parse(record.line()).orElseThrow()).toList();
      heard.forEach(message -> AttemptId.parse(message.text("id")));
      return heard.stream().map(Ending::of).toList();
    }
  }
}
