package dev.candor.agent.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  @TempDir Path data;

  @Test
  void staysSmallAndKeepsWhatIsUncommitted() throws IOException {
    Entry kept =
        new Entry.Result(
            new AttemptId(1, 0, 1, 1), Outcome.of(Termination.CANCELLED, "é\n"), "/w", 10, 5L);
    Entry last = new Entry.Accepted(new AttemptId(3, 0, 1, 1));
    try (Journal journal = new Journal(data)) {
      journal.write(kept);
      for (int task = 0; task < 20_000; task++) {
        journal.write(new Entry.Accepted(new AttemptId(2, task, 1, 1)));
        journal.write(new Entry.Committed(new AttemptId(2, task, 1, 1)));
      }
      journal.sync(journal.write(last));
    }

    assertThat(Files.readAllLines(data.resolve("journal"))).hasSizeLessThan(11_000);
    try (Journal journal = new Journal(data)) {
      assertThat(journal.entries()).containsExactly(kept, last);
    }
  }
}
