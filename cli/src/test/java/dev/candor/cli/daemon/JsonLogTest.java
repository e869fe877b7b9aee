package dev.candor.cli.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Cli;
import dev.candor.cli.Cluster;
import dev.candor.cli.ConsoleLog;
import dev.candor.cli.Result;
import dev.candor.cli.command.Context;
import dev.candor.cli.terminal.Output;
import dev.candor.model.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

class JsonLogTest {
  @TempDir Path folder;
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();

  private void logAt(LogFlag.Detail detail) {
    Output terminal = new Output(log, 80, true);
    new LogFlag()
        .apply(
            new Context(
                InputStream.nullInputStream(),
                terminal,
                terminal,
                Map.of(),
                folder,
                Clock.systemUTC()),
            detail,
            LogFormat.JSON);
  }

  @AfterEach
  void logAsBefore() {
    ConsoleLog.restore();
  }

  private List<JsonNode> lines() {
    return log.toString(UTF_8).lines().map(Json.MAPPER::readTree).toList();
  }

  @Test
  void aJobCanBeFollowedByItsFields() throws Exception {
    try (Cluster cluster = new Cluster(folder, "queues: {lab: {}}")) {
      logAt(LogFlag.Detail.DEBUG);
      cluster.cli().run("wait", cluster.submit("--queue", "lab", "--", "false"));
      cluster.submit("--queue", "lab", "--gpu", "1", "--", "true");
    }
    assertThat(lines())
        .allMatch(line -> line.path("time").asString().matches("[\\d-]{10}T[\\d:.]{12}Z"))
        .map(JsonNode::toString)
        .anyMatch(has("job:1", "queue:lab", "node:n1", "termination:failed", "level:debug"))
        .anyMatch(has("job:1", "state:failed", "level:info"))
        .anyMatch(has("job:2", "reason:no_matching_node"));
  }

  private static Predicate<String> has(String... fields) {
    return line ->
        Stream.of(fields).allMatch(field -> line.contains('"' + field.replace(":", "\":\"") + '"'));
  }

  @Test
  void noTextBreaksOutOfItsLineOrReachesTheTerminal() {
    String text = "a\"}\n{\\ \033[2J \u009b2J \u2028 ä";
    logAt(LogFlag.Detail.INFO);
    LoggerFactory.getLogger("library").error("{}", text, new IOException(text));

    assertThat(log.toString(UTF_8)).hasLineCount(1).doesNotContain("\033", "\u009b", "\u2028");
    assertThat(lines().getFirst().path("message").asString()).isEqualTo(text);
    assertThat(lines().getFirst().path("stack_trace").asString()).contains(text, "JsonLogTest");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "server",
        "up",
        "agent --server http://127.0.0.1:1",
        "router --federation postgresql://candor@127.0.0.1:1/federation"
      })
  void aFailedStartIsALineOfTheLog(String command) throws IOException {
    Files.writeString(folder.resolve("file"), "");
    Result result =
        new Cli(folder)
            .with("CANDOR_TOKEN", "any")
            .run((command + " --data file/data --log-format JSON").split(" ", -1));

    assertThat(result.code()).isOne();
    assertThat(result.err()).hasLineCount(1);
    JsonNode line = Json.MAPPER.readTree(result.err());
    assertThat(line.path("level").asString()).isEqualTo("error");
    assertThat(line.path("message").asString()).contains("cannot use the data folder");
  }
}
