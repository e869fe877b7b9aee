package dev.candor.bench.compare;

import dev.candor.bench.report.Report;
import dev.candor.bench.rig.Host;
import dev.candor.cli.command.Failure;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** Runs the peers' harnesses, each of which prints one line of JSON. */
public final class Peers {
  enum Peer {
    YARN("YARN"),
    NOMAD("Nomad"),
    SLURM("Slurm"),
    XARGS("xargs");

    final String title;

    Peer(String title) {
      this.title = title;
    }
  }

  @Option(
      names = "--peers",
      paramLabel = "DIR",
      description = "Where the peers' harnesses are. Default: bench/peers.")
  private Path folder = Host.checkout().resolve("bench/peers");

  @Option(
      names = "--without",
      paramLabel = "PEER",
      split = ",",
      description = "Leave out any of xargs, slurm, nomad and yarn. All but yarn need root.")
  private Set<Peer> without = EnumSet.noneOf(Peer.class);

  /** Placements per second, unless YARN is left out. */
  public Optional<Double> yarnRate() throws IOException {
    return measure(Peer.YARN, new Workload())
        .map(figures -> figures.path("containers_per_second").asDouble());
  }

  /** Empty if the peer is left out. */
  Optional<JsonNode> measure(Peer peer, Workload workload) throws IOException {
    if (without.contains(peer)) {
      return Optional.empty();
    }
    String name = peer.name().toLowerCase(Locale.ROOT);
    Report.progress("Measuring " + name + "...");
    List<String> command =
        switch (peer) {
          case XARGS -> endToEnd("floor", workload);
          case SLURM, NOMAD -> endToEnd(name, workload);
          case YARN -> List.of(folder.resolve("yarn/run").toString());
        };
    Process harness =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    Runtime.getRuntime().addShutdownHook(new Thread(harness::destroy));
    byte[] line = harness.getInputStream().readAllBytes();
    if (harness.onExit().join().exitValue() != 0) {
      throw new Failure(
          "the harness of %1$s failed, as it says above; --without %1$s leaves it out"
              .formatted(name));
    }
    JsonNode figures = Json.MAPPER.readTree(line);
    if (figures.path("failed_tasks").asInt(0) > 0) {
      throw new Failure("tasks failed under " + name + ", so its figures are void");
    }
    return Optional.of(figures);
  }

  private List<String> endToEnd(String name, Workload workload) {
    return List.of(
        folder.resolve("end_to_end.py").toString(),
        name,
        "--tasks=" + workload.tasks,
        "--slots=" + workload.slots,
        "--singles=" + workload.singles);
  }
}
