package dev.candor.bench.compare;

import dev.candor.bench.compare.Peers.Peer;
import dev.candor.bench.report.Figure;
import dev.candor.bench.report.Report;
import dev.candor.bench.report.Samples;
import dev.candor.bench.report.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Sets Candor's figures against the peers' and against the targets. */
final class Scorecard {
  private static final String RATE = "tasks/s";

  private final Report report;
  private final Map<Peer, JsonNode> peers;

  /** A peer that was left out leaves a figure without a ratio and a target. */
  Scorecard(Report report, Map<Peer, JsonNode> peers) {
    this.report = report;
    this.peers = peers;
    peers.forEach(
        (peer, figures) -> {
          if (figures.has("version")) {
            report.note(
                peer.title.toLowerCase(Locale.ROOT),
                figures.path("version").asString() + ", " + figures.path("profile").asString());
          } else if (figures.has("scheduler")) {
            report.note(
                "yarn",
                "%s on Java %s"
                    .formatted(
                        figures.path("scheduler").asString(), figures.path("java").asString()));
          }
        });
  }

  void array(Measurements candor) {
    burst("Array, first", candor.first());
    burst("Array, warm", candor.warm());
  }

  private void burst(String name, Burst burst) {
    add(
        Figure.of(name, burst.tasksPerSecond(), RATE),
        new Rival(Peer.SLURM, "/tasks_per_second", Target.atLeast(9)),
        new Rival(Peer.XARGS, "/tasks_per_second", Target.atLeast(0.3)),
        new Rival(Peer.NOMAD, "/tasks_per_second", null));
    add(
        Figure.of("  CPU for a task", burst.totalCpuMillis(), "ms"),
        new Rival(Peer.SLURM, "/cpu_ms_per_task", null));
    burst.cpuMillis().forEach((part, millis) -> add(Figure.of("    " + part, millis, "ms")));
    add(
        Figure.of("  Log", (double) burst.logLines(), "lines"),
        new Rival(Peer.SLURM, "/log_lines", null));
  }

  /** For the same work done another way, of which a share of the array's rate is wanted. */
  void variant(String name, Measurements variant, Measurements array, double share) {
    variant(name + ", first", variant.first(), array.first(), share);
    variant(name + ", warm", variant.warm(), array.warm(), share);
  }

  private void variant(String name, Burst variant, Burst array, double share) {
    add(
        Figure.of(name, variant.tasksPerSecond(), RATE)
            .against("the array", array.tasksPerSecond())
            .wanting(Target.atLeast(share)));
    variant.cpuMillis().forEach((part, millis) -> add(Figure.of("  CPU, " + part, millis, "ms")));
  }

  void start(Measurements candor) {
    start("Submit to start, first", candor.startDelays());
    start("Submit to start, warm", candor.warmStartDelays());
  }

  private void start(String name, Samples delays) {
    add(
        Figure.of(name, delays.median(), "ms"),
        new Rival(Peer.NOMAD, "/submit_to_start_ms/median", Target.atMost(0.1)),
        new Rival(Peer.SLURM, "/submit_to_start_ms/median", null));
    add(
        Figure.of("  The slowest", delays.quantile(1), "ms"),
        new Rival(Peer.NOMAD, "/submit_to_start_ms/max", null));
  }

  void commands(CommandTimes candor) {
    command("candor status", candor.status(), "/status_call_ms/median");
    add(Figure.of("  In a JVM of its own", candor.coldStatus().median(), "ms"));
    command("candor submit", candor.submit(), "/sbatch_ms/median");
    command("sbatch", candor.sbatch(), "/sbatch_ms/median");
    command("squeue", candor.squeue(), "/status_call_ms/median");
    command("srun, in a job", candor.srun(), "/srun_ms/median");
  }

  private void command(String name, Samples calls, String ofSlurm) {
    add(
        Figure.of(name, calls.median(), "ms"),
        new Rival(Peer.NOMAD, "/status_call_ms/median", Target.atMost(2)),
        new Rival(Peer.SLURM, ofSlurm, null));
  }

  void memory(Measurements candor) {
    Rival[] rivals = {
      new Rival(Peer.NOMAD, "/idle_rss_mib", Target.atMost(1.5)),
      new Rival(Peer.SLURM, "/idle_rss_mib", null)
    };
    add(Figure.of("Idle server", candor.idle().server(), "MiB"), rivals);
    add(Figure.of("  After the bursts", candor.afterwards().server(), "MiB"));
    add(Figure.of("Idle agent and keeper", candor.idle().agentAndKeeper(), "MiB"), rivals);
    add(Figure.of("  After the bursts", candor.afterwards().agentAndKeeper(), "MiB"));
  }

  void placement(double perSecond) {
    add(
        Figure.of("Simulation", perSecond, "placements/s"),
        new Rival(Peer.YARN, "/containers_per_second", Target.atLeast(8)));
  }

  /** The pointer leads to a number in the peer's JSON, or to numbers that are to be summed. */
  private record Rival(Peer peer, String pointer, @Nullable Target target) {}

  private void add(Figure figure, Rival... rivals) {
    List<Figure> compared = new ArrayList<>();
    for (Rival rival : rivals) {
      JsonNode figures = peers.get(rival.peer());
      if (figures != null) {
        JsonNode at = figures.requiredAt(rival.pointer());
        double value =
            at.isNumber() ? at.asDouble() : at.valueStream().mapToDouble(JsonNode::asDouble).sum();
        Figure against = figure.against(rival.peer().title, value);
        compared.add(rival.target() == null ? against : against.wanting(rival.target()));
      }
    }
    (compared.isEmpty() ? List.of(figure) : compared).forEach(report::add);
  }
}
