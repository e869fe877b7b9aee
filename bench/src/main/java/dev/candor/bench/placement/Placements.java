package dev.candor.bench.placement;

import dev.candor.bench.rig.Rig;
import dev.candor.cli.command.Failure;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/**
 * Times the whole process of {@code candor simulate}: start, reading, every start and end, report.
 */
public final class Placements {
  private static final int NODES = 5_000;
  private static final int PARENTS = 10;
  private static final int LEAVES = 10;
  private static final int USERS = 50;
  private static final int JOBS = 1_000;
  private static final int TASKS = 1_000;

  private Placements() {}

  public static double perSecond() throws IOException {
    try (Rig rig = new Rig()) {
      Files.writeString(rig.folder().resolve("scenario.yaml"), scenario());
      long start = System.nanoTime();
      Process simulate =
          rig.candor(List.of("simulate", "scenario.yaml", "--json"))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      byte[] report = simulate.getInputStream().readAllBytes();
      int exit = simulate.onExit().join().exitValue();
      double seconds = (System.nanoTime() - start) / 1e9;
      if (exit != 0 || Json.MAPPER.readTree(report).path("attempts").asLong() != JOBS * TASKS) {
        throw new Failure("the simulation did not place every task once, so its time is void");
      }
      return JOBS * TASKS / seconds;
    }
  }

  /**
   * Queues, users and sizes are those of the YARN harness, which never lets a task end. Here a
   * tenth of the tasks fit at once, so they run for 1 to 10 minutes and make room for the rest.
   */
  static String scenario() {
    StringBuilder text = new StringBuilder("config:\n  preemption: {rules: []}\n  queues:\n");
    String tenth = "guarantee: {cpu: 10%, memory: 10%}\n";
    for (int parent = 0; parent < PARENTS; parent++) {
      text.append("    p%d:\n      %s      queues:\n".formatted(parent, tenth));
      for (int leaf = 0; leaf < LEAVES; leaf++) {
        text.append("        q%d:\n          %s".formatted(leaf, tenth));
      }
    }
    text.append(
        "nodes:\n- {name: node, count: %d, resources: {cpu: 32, memory: 128Gi}}\njobs:\n"
            .formatted(NODES));
    for (int job = 0; job < JOBS; job++) {
      int leaf = job % (PARENTS * LEAVES);
      text.append(
          "- {name: job%d, user: user%d, queue: p%d.q%d, count: %d, resources: {cpu: %d, memory: %dGi}, runs_for: %dm}\n"
              .formatted(
                  job,
                  job % USERS,
                  leaf / LEAVES,
                  leaf % LEAVES,
                  TASKS,
                  1 + job % 2,
                  2 << (job % 3),
                  1 + job / 7 % 10));
    }
    return text.toString();
  }
}
