package dev.candor.agent.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProcessTableTest {
  @Test
  void aProcessShowsItsMarkEvenAmidAChangeOfProgram() throws IOException {
    String again = "exec sh -c \"$0\" \"$0\"";
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", again, again);
    builder.environment().put("MARK", "mine");
    Process process = builder.start();
    try {
      assertThat(
              IntStream.range(0, 3_000)
                  .filter(_ -> !ProcessTable.hasAny((int) process.pid(), Set.of("MARK=mine")))
                  .count())
          .isZero();
    } finally {
      process.destroyForcibly();
    }
  }
}
