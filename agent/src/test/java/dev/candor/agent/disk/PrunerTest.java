package dev.candor.agent.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.attempt.Pruner;
import dev.candor.agent.loop.Loop;
import dev.candor.agent.loop.NodeTime;
import dev.candor.model.attempt.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrunerTest {
  @TempDir Path data;

  @Test
  void keepsByAgeAndByCountAndSilentAttemptsPushOutNoOutput() throws IOException {
    long now = System.currentTimeMillis();
    Outputs outputs = new Outputs(data);
    try (Journal journal = new Journal(data);
        Loop loop = new Loop("test", NodeTime.origin(data))) {
      journal.write(new Entry.Committed(id(0), now - Duration.ofDays(8).toMillis(), 0));
      for (int task = 1; task <= 4; task++) {
        Files.writeString(Files.createDirectory(outputs.folder(id(task))).resolve("stdout.0"), "x");
        journal.write(new Entry.Committed(id(task), now, 1));
      }
      journal.write(new Entry.Committed(id(5), now, 0));
      var bounds = new Pruner.Bounds(Duration.ofDays(7), 1_000, 2, 3);
      try (Pruner pruner = new Pruner(loop, journal, outputs, new ScratchSpace(data), bounds)) {
        loop.await(Duration.ofMinutes(1), () -> journal.entries().size() == 3);
        assertThat(journal.entries()).extracting(Entry::id).containsExactly(id(3), id(4), id(5));

        for (int task = 6; task <= 20; task++) {
          var silent = new Entry.Committed(id(task), now, 0);
          journal.write(silent);
          pruner.keep(silent);
        }
      }
      assertThat(journal.entries())
          .extracting(Entry::id)
          .containsExactly(id(3), id(4), id(18), id(19), id(20));
    }
    assertThat(data.resolve("output").toFile().list())
        .containsExactlyInAnyOrder(id(3).toString(), id(4).toString());
  }

  private static AttemptId id(int task) {
    return new AttemptId(1, task, 1, 1);
  }
}
