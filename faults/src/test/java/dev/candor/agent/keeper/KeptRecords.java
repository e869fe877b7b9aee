package dev.candor.agent.keeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.AttemptId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads a file of records as a keeper does, and as its agent then hears of them. It must never
 * settle them: that kills and runs what they name, and a fuzzer learns this boot's id.
 */
public final class KeptRecords {
  private KeptRecords() {}

  public static List<Ending> endings(Path file) throws IOException {
    try (Records records = new Records(file)) {
      assertThat(Leftovers.marks(records.all()))
          .allMatch(mark -> mark.startsWith("CANDOR_CHECKPOINT=/"));
      List<KeeperMessage> heard =
          records.all().stream()
              .map(
                  record ->
                      record.kind() == KeeperMessage.Kind.RUNNING
                          ? Leftovers.ending(record, 0).message()
                          : record)
              .map(record -> KeeperMessage.parse(record.line()).orElseThrow())
              .toList();
      heard.forEach(message -> AttemptId.parse(message.text("id")));
      return heard.stream().map(Ending::of).toList();
    }
  }
}
