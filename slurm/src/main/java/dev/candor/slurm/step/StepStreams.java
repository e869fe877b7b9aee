package dev.candor.slurm.step;

import dev.candor.model.text.FileErrors;
import dev.candor.slurm.command.FilePattern;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmError;
import dev.candor.slurm.node.LocalTasks;
import dev.candor.slurm.node.NodePlan;
import dev.candor.slurm.request.BatchScript;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where --input, --output and --error lead. A file of all tasks is srun's; any other is its node's.
 */
final class StepStreams implements AutoCloseable {
  private final Session session;
  private final Options options;
  private final Path folder;
  private final Map<String, String> symbols;
  private final boolean direct;
  private final Map<Path, OutputStream> files = new HashMap<>();
  private final @Nullable OutputStream out;
  private final @Nullable OutputStream err;

  /**
   * The symbols are those that all tasks share.
   *
   * @param alone whether there is one task, on this node, which can have srun's own streams
   */
  StepStreams(
      Session session, Options options, Path folder, Map<String, String> symbols, boolean alone) {
    this.session = session;
    this.options = options;
    this.folder = folder;
    this.symbols = symbols;
    direct = alone && !options.has("label");
    out = open("output");
    err = open("error");
  }

  private String target(String stream) {
    return options
        .text(stream)
        .or(() -> stream.equals("error") ? options.text("output") : Optional.empty())
        .orElse("all");
  }

  private Optional<Path> sharedFile(String stream) {
    String target = target(stream);
    return target.matches("(?i)all|-|none|\\d{1,9}") || new FilePattern(target).varies()
        ? Optional.empty()
        : Optional.of(folder.resolve(new FilePattern(target).fill(symbols)));
  }

  private @Nullable OutputStream open(String stream) {
    return sharedFile(stream)
        .map(
            file ->
                files.computeIfAbsent(
                    file,
                    _ -> {
                      try {
                        return LocalTasks.open(file, appends());
                      } catch (IOException fault) {
                        throw new SlurmError(
                            "Could not open %s file %s: %s"
                                .formatted(stream, file, FileErrors.cause(fault)));
                      }
                    }))
        .orElse(null);
  }

  boolean appends() {
    return BatchScript.appends(options);
  }

  /** As a {@link NodePlan.Rank} has it. */
  String route(String stream, int rank, int nodeId, String node) {
    if (options.has("pty")) {
      return rank == 0 ? NodePlan.INHERITED : NodePlan.NOWHERE;
    }
    String target = target(stream);
    if (target.equalsIgnoreCase("none")
        || (target.matches("\\d{1,9}") && Integer.parseInt(target) != rank)) {
      return NodePlan.NOWHERE;
    }
    if (new FilePattern(target).varies()) {
      Map<String, String> own = new HashMap<>(symbols);
      own.putAll(
          Map.of(
              "t",
              Integer.toString(rank),
              "n",
              Integer.toString(nodeId),
              "N",
              node.split("\\.", 2)[0]));
      return folder.resolve(new FilePattern(target).fill(own)).toString();
    }
    return direct && sharedFile(stream).isEmpty() ? NodePlan.INHERITED : NodePlan.SRUN;
  }

  InputStream input() {
    Path file = sharedFile("input").orElse(null);
    try {
      return file == null ? session.in() : Files.newInputStream(file);
    } catch (IOException fault) {
      throw new SlurmError(
          "Could not open stdin file %s: %s".formatted(file, FileErrors.cause(fault)));
    }
  }

  synchronized void write(boolean stderr, byte[] bytes) throws IOException {
    OutputStream file = stderr ? err : out;
    if (file != null) {
      file.write(bytes);
    } else if (stderr) {
      session.err(bytes);
    } else {
      session.out(bytes);
    }
  }

  @Override
  public void close() throws IOException {
    for (OutputStream file : files.values()) {
      file.close();
    }
  }
}
