package dev.candor.cli.training;

import dev.candor.agent.disk.Trees;
import dev.candor.cli.Main;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Rehearses the commands against a throwaway server, and has the JVM cache the classes that they
 * load. The launcher runs this in the background, once for each build and JDK.
 *
 * <p>The result is {@code commands/NAME}, a file of JVM arguments for each command that was
 * rehearsed. That folder appears last and at once. After a failure it is empty, so that commands
 * start as they do without a cache and nobody tries again.
 */
public final class Training {
  /** A JVM opens every jar of its class path as it starts, so clients are given only these. */
  private static final Pattern CLIENT_JARS =
      Pattern.compile("(candor|picocli|jackson|snakeyaml|commons)-.*");

  /** Each open jar takes some of the heap, on every node. */
  private static final Pattern AGENT_JARS =
      Pattern.compile(CLIENT_JARS.pattern() + "|(logback|slf4j)-.*");

  private Training() {}

  /** The arguments are the folder of Candor's jars, and the folder to make the caches in. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Path.of(arguments[1]).toAbsolutePath();
    Path work = folder.resolve("work");
    Trees.delete(work);
    Path commands = Files.createDirectories(work.resolve("commands"));
    try {
      train(Path.of(arguments[0]).toAbsolutePath(), folder, work, commands);
      Files.move(commands, folder.resolve("commands"), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.createDirectories(folder.resolve("commands"));
      Trees.delete(work);
    }
  }

  private static void train(Path lib, Path folder, Path work, Path commands)
      throws IOException, InterruptedException {
    List<Path> jars;
    try (Stream<Path> files = Files.list(lib)) {
      jars = files.sorted().toList();
    }
    Cache server = new Cache(folder.resolve("server.aot"), jars, List.of(), work);
    Cache client =
        new Cache(
            folder.resolve("client.aot"),
            only(CLIENT_JARS, jars),
            // Reflection would otherwise generate classes for calls that are made once.
            List.of("-Djdk.reflect.useNativeAccessorOnly=true"),
            work);

    // The server's lesson runs the clients' while its server is up.
    server.record(ServerLesson.class, client.recording(ClientLesson.class, List.of()), Map.of());
    // A JVM loads its whole cache as it starts, and a step on its own node needs a third of a
    // client's.
    Cache step = new Cache(folder.resolve("step.aot"), client.jars(), client.tuning(), work);
    step.record(Main.class, List.of("slurm", "srun", "--label", "true"), ClientLesson.inJob(work));
    for (Cache cache : List.of(client, server, step)) {
      cache.assemble();
      // The JVM trusts the file, so a crash must not leave it cut short.
      try (FileChannel file = FileChannel.open(cache.file(), StandardOpenOption.WRITE)) {
        file.force(true);
      }
    }
    for (String command : ClientLesson.commands()) {
      Files.write(commands.resolve(command), client.argumentFile());
    }
    for (String command : ServerLesson.COMMANDS) {
      Files.write(commands.resolve(command), server.argumentFile());
    }
    Files.write(commands.resolve("srun-alone"), step.argumentFile());
    for (String daemon : List.of("agent", "vouch")) {
      Files.write(commands.resolve(daemon), Cache.argumentFile(List.of(), only(AGENT_JARS, jars)));
    }
  }

  private static List<Path> only(Pattern names, List<Path> jars) {
    return jars.stream()
        .filter(jar -> names.matcher(jar.getFileName().toString()).matches())
        .toList();
  }
}
