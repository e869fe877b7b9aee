package dev.candor.bench.compare;

import dev.candor.bench.report.Samples;
import dev.candor.bench.rig.Rig;
import dev.candor.cli.command.Failure;
import dev.candor.client.JobFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Milliseconds for whole commands after one burst, as {@code peers/end_to_end.py} takes them. */
record CommandTimes(
    Samples status,
    Samples coldStatus,
    Samples squeue,
    Samples submit,
    Samples sbatch,
    Samples srun) {
  private static final int CALLS = 21;

  /** It prints the microseconds of each. */
  private static final String STEPS =
      """
      #!/bin/bash
      for _ in {1..%d}; do
        began=${EPOCHREALTIME/[.,]}; srun true || exit; echo $((${EPOCHREALTIME/[.,]} - began))
      done
      """
          .formatted(CALLS);

  static CommandTimes take(Workload workload) throws IOException {
    try (Rig rig = new Rig()) {
      new OneNode(rig, workload, Map.of()).array();
      String job = rig.client().jobs(JobFilter.ALL).page(1, null).value().items().getFirst().id();
      ProcessBuilder cold = candor(rig, "status", job);
      cold.environment().put("CANDOR_WARM_SECONDS", "0");
      return new CommandTimes(
          calls(candor(rig, "status", job)),
          calls(cold),
          calls(slurm(rig, "squeue")),
          calls(candor(rig, "submit", "--hold", "--", "true")),
          calls(slurm(rig, "sbatch", "--hold", "--wrap=true")),
          steps(rig));
    }
  }

  private static ProcessBuilder candor(Rig rig, String... arguments) {
    ProcessBuilder command = rig.candor(List.of(arguments));
    command.environment().put("CANDOR_SERVER", rig.address().toString());
    // The warm JVM is then this rig's own, and ends with it.
    command.environment().put("XDG_RUNTIME_DIR", rig.folder().toString());
    return command
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(rig.folder().resolve("command.log").toFile());
  }

  private static ProcessBuilder slurm(Rig rig, String name, String... arguments) {
    ProcessBuilder command = candor(rig, arguments);
    Path launcher = Path.of(command.command().getFirst());
    command.command().set(0, launcher.resolveSibling("libexec/slurm").resolve(name).toString());
    return command;
  }

  private static Samples calls(ProcessBuilder command) throws IOException {
    Samples calls = new Samples();
    for (int i = 0; i < CALLS; i++) {
      long start = System.nanoTime();
      run(command);
      calls.add((System.nanoTime() - start) / 1e6);
    }
    return calls;
  }

  private static Samples steps(Rig rig) throws IOException {
    Files.writeString(rig.folder().resolve("steps.sh"), STEPS);
    run(slurm(rig, "sbatch", "--wait", "--output=steps", "steps.sh"));
    Samples steps = new Samples();
    try (Stream<String> lines = Files.lines(rig.folder().resolve("steps"))) {
      lines.forEach(line -> steps.add(Long.parseLong(line) / 1e3));
    }
    return steps;
  }

  private static void run(ProcessBuilder command) throws IOException {
    if (command.start().onExit().join().exitValue() != 0) {
      throw new Failure(
          "%s failed: %s"
              .formatted(
                  String.join(" ", command.command()),
                  Files.readString(command.redirectError().file().toPath()).strip()));
    }
  }
}
