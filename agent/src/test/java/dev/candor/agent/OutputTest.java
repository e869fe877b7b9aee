package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.hook.AgentLimits;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.AgentMessage.Ended;
import dev.candor.model.protocol.AgentMessage.Output;
import dev.candor.model.protocol.OutputStreamName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What tasks leave on the node stays within bounds, and a reader learns what is gone. */
class OutputTest extends AgentFixture {
  private static final int CAP = 16_384;

  @BeforeEach
  void start() {
    connect(options(new AgentLimits(100, CAP, 4 * CAP)));
  }

  @Test
  void keepsTheEndOfALongStreamAtItsTrueOffsets() {
    String all =
        IntStream.rangeClosed(1, 100_000).mapToObj(n -> n + "\n").collect(Collectors.joining());
    Ended end = server.run(Task.shell("seq 100000; seq 100000 > /dev/stderr; exit 1"));
    Output output = server.read(end.id(), OutputStreamName.STDOUT, 10, Integer.MAX_VALUE);

    assertThat(Base64.getDecoder().decode(output.base64()))
        .hasSizeBetween(CAP * 3 / 4, CAP)
        .asString()
        .isEqualTo(all.substring(10 + (int) output.dropped()));
    assertThat(server.read(end.id(), OutputStreamName.STDOUT, all.length(), 10))
        .isEqualTo(new Output(7, "", null));
    assertThat(end.outcome().stderrTail()).isEqualTo(all.substring(all.length() - 2_048));
  }

  @Test
  void theOldestCommittedFilesMakeRoomButNoneBehindALink() throws IOException {
    Path precious = script("precious/file", "keep", "rw-------");
    AttemptId uncommitted = server.run(Task.of("echo", "first")).id();
    Ended old =
        server.run(
            Task.shell("echo; mkdir -p a/b; ln -s \"$TARGET\" a/link")
                .env("TARGET", precious.getParent().toString()));
    server.commit(old.id());
    assertThat(Path.of(old.workdir())).exists();
    server.commitsAtOnce = true;
    List<AttemptId> later =
        Stream.generate(() -> server.run(Task.of("seq", "10000")).id()).limit(4).toList();
    Eventually.holds(
        "the pruning", () -> server.read(old.id(), OutputStreamName.STDOUT, 0, 1).unknown());

    assertThat(Path.of(old.workdir())).doesNotExist();
    assertThat(data().resolve("output/" + old.id())).doesNotExist();
    assertThat(precious).exists();
    assertThat(server.stdout(uncommitted)).isEqualTo("first\n");
    assertThat(server.stdout(later.getLast())).endsWith("10000\n");
  }
}
