package dev.candor.agent.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  @TempDir Path data;

  private static Entry accepted(long job, int task) {
    return new Entry.Accepted(
        new AttemptId(job, task, 1, 1), "boot", 1, 2, List.of("UNIFIED=/a"), false);
  }

  @Test
  void halfACharacterDoesNotPreventARewrite() throws IOException {
    PrivateFiles.replace(data.resolve("journal"), "cut " + "🙂".charAt(0));

    assertThat(data.resolve("journal")).hasContent("cut ?");
  }

  @Test
  void staysSmallAndKeepsWhatIsUncommitted() throws IOException {
    Entry kept =
        new Entry.Result(
            new AttemptId(1, 0, 1, 1),
            Outcome.of(Termination.CANCELLED, "é\n"),
            "/w",
            10,
            5L,
            List.of());
    Entry last = accepted(3, 0);
    try (Journal journal = new Journal(data)) {
      journal.write(kept);
      for (int task = 0; task < 20_000; task++) {
        journal.write(accepted(2, task));
        journal.write(new Entry.Forgotten(new AttemptId(2, task, 1, 1)));
      }
      journal.sync(journal.write(last));
    }

    assertThat(Files.readAllLines(data.resolve("journal"))).hasSizeLessThan(11_000);
    try (Journal journal = new Journal(data)) {
      assertThat(journal.entries()).containsExactly(kept, last);
    }
  }
}
