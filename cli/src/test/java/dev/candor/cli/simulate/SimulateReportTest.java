package dev.candor.cli.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Cli;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulateReportTest {
  @TempDir Path folder;
  private Cli cli;

  @BeforeEach
  void writeFiles() throws IOException {
    cli = new Cli(folder);
    Files.writeString(
        folder.resolve("two.yaml"),
        "{nodes: [{name: n, resources: {cpu: 2}}], jobs: [{name: pair, queue: lab, count: 2, runs_for: 1h}]}");
    Files.writeString(
        folder.resolve("own.yaml"),
        "{nodes: [{name: n, resources: {cpu: 2}}], jobs: [{name: pair, count: 2, runs_for: 1h}]}");
    Files.writeString(folder.resolve("tight.yaml"), "queues: {lab: {}, default: {max: {cpu: 1}}}");
  }

  @Test
  void aReportLeavesTheOutputAsItIsAndComparesConfigurations() {
    assertThat(
            cli.out(
                "simulate", "own.yaml", "--config", "tight.yaml", "--json", "--report", "r.html"))
        .isEqualTo(cli.out("simulate", "own.yaml", "--config", "tight.yaml", "--json"));
    assertThat(folder.resolve("r.html"))
        .content()
        .contains("Its own configuration", "With tight.yaml", "queue_limit", "<b>+1h</b>");
  }

  @Test
  void theTerminalAndTheJsonNameTheJobThatWaitedLongest() {
    assertThat(cli.out("simulate", "own.yaml", "--config", "tight.yaml"))
        .containsPattern(
            "waited longest\\s+pair, of \\S+ in default: 1h in all, most for queue_limit");
    assertThat(
            Json.MAPPER
                .readTree(cli.out("simulate", "own.yaml", "--config", "tight.yaml", "--json"))
                .at("/waited_longest/seconds")
                .asInt())
        .isEqualTo(3_600);
  }

  @Test
  void aScenarioThatNeedsTheConfigurationIsReportedAlone() {
    assertThat(
            cli.run("simulate", "two.yaml", "--config", "tight.yaml", "--report", "r.html").err())
        .contains("no comparison", "Wrote the report");
    assertThat(folder.resolve("r.html"))
        .content()
        .contains("<b>pair</b>")
        .doesNotContain("Its own configuration");
  }

  @Test
  void aReportOverwritesNoOtherFileOfTheCommand() {
    assertThat(cli.run("simulate", "own.yaml", "--report", "./own.yaml").err())
        .contains("would overwrite own.yaml");
    assertThat(cli.run("simulate", "own.yaml", "--events", "x", "--report", "x").err())
        .contains("would overwrite x");
    assertThat(cli.run("simulate", "own.yaml", "--report", "none/r.html").err())
        .contains("cannot write none/r.html");
  }
}
