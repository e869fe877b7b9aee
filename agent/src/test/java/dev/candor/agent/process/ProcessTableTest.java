package dev.candor.agent.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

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

  @Test
  @Timeout(60)
  void onlyAProcessThatReadsOurPipeIsWaitingOnIt() throws Exception {
    Wiring.Piped ours = Wiring.Piped.open();
    File source =
        new File(
            "/proc/%s/fd/%s".formatted(ProcessHandle.current().pid(), ours.stdin().readingEnd()));
    Process other = new ProcessBuilder("cat").start();
    Process reader = new ProcessBuilder("cat").redirectInput(source).start();
    try {
      while (reader.isAlive() && !ProcessTable.isWaitingOn((int) reader.pid(), ours.feed())) {
        Thread.sleep(10);
      }
      assertThat(reader.isAlive()).isTrue();
      assertThat(ProcessTable.isWaitingOn((int) other.pid(), ours.feed())).isFalse();
    } finally {
      Stream.of(reader, other).forEach(Process::destroyForcibly);
      ours.feed().close();
      ours.stdin().close();
    }
  }
}
