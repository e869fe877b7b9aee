package dev.candor.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.bench.compare.Peers.Peer;
import dev.candor.cli.command.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;

/** A script stands in for the harnesses. */
class PeersTest {
  @TempDir Path folder;
  private final PrintStream stderr = System.err;
  private final ByteArrayOutputStream progress = new ByteArrayOutputStream();

  @BeforeEach
  void catchProgress() {
    System.setErr(new PrintStream(progress, true, StandardCharsets.UTF_8));
  }

  @AfterEach
  void nothingButProgressWasPrinted() {
    System.setErr(stderr);
    assertThat(progress.toString(StandardCharsets.UTF_8)).matches("(Measuring \\w+\\.\\.\\.\n)+");
  }

  private Optional<JsonNode> measure(Peer peer, String script, String... flags) throws IOException {
    Path harness = Files.writeString(folder.resolve("end_to_end.py"), "#!/bin/sh\n" + script);
    assertThat(harness.toFile().setExecutable(true)).isTrue();
    String[] all =
        Stream.concat(Stream.of("--peers=" + folder), Stream.of(flags)).toArray(String[]::new);
    return CommandLine.populateCommand(new Peers(), all).measure(peer, new Workload());
  }

  @Test
  void aPeerGetsTheSameSizesAsCandor() throws IOException {
    JsonNode figures = measure(Peer.XARGS, "printf '{\"asked\": \"%s\"}' \"$*\"").orElseThrow();

    assertThat(figures.path("asked").asString())
        .isEqualTo("floor --tasks=1000 --slots=16 --singles=20");
  }

  @Test
  void aRunThatFailedGivesNoFigures() throws IOException {
    assertThatThrownBy(() -> measure(Peer.SLURM, "exit 1"))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("--without slurm");
    assertThatThrownBy(() -> measure(Peer.SLURM, "echo '{\"failed_tasks\": 1}'"))
        .hasMessageContaining("void");
    assertThat(measure(Peer.SLURM, "exit 1", "--without=SLURM")).isEmpty();
  }
}
