package dev.candor.slurm.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.slurm.process.Environments;
import dev.candor.slurm.process.Libexec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Borrows the PMIx server of a program's own Open MPI, so that the two always match. Its mpirun
 * starts a stand-in for each rank, which only writes down the variables that it got. srun then
 * starts the real rank with those, and keeps its streams, signals and exit code as for any other.
 */
public final class PmixServer implements AutoCloseable {
  private static final String STAND_IN =
      """
      to=$CANDOR_SCRATCH/slurm/$0.$OMPI_COMM_WORLD_RANK
      mkdir -p "${to%/*}" && env -0 >"$to.new" && mv "$to.new" "$to" && exec sleep 2147483647""";
  private static final Pattern OF_OPEN_MPI =
      Pattern.compile("(?s)(PMIX|OMPI|PRTE|ORTE|OPAL)_[^=]*=.*");
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);
  private static final Duration FOR_THE_END = Duration.ofSeconds(5);

  private final Process mpirun;
  private volatile boolean closing;

  /** Looks beside the library, beside the program, and on the PATH. */
  public static Optional<Path> findMpirun(
      Path program, Optional<MpiLibrary> library, Map<String, String> env) {
    Stream<Path> near =
        Stream.concat(
            library.stream()
                .flatMap(
                    found -> Stream.of("../bin", "../../bin").map(found.file()::resolveSibling)),
            Stream.of(program.resolveSibling(".")));
    return Stream.concat(near, Stream.of(env.getOrDefault("PATH", "").split(":", -1)).map(Path::of))
        .filter(folder -> folder.isAbsolute() && Files.exists(folder.resolve("ompi_info")))
        // Debian gives the plain name to either MPI.
        .flatMap(folder -> Stream.of("mpirun.openmpi", "mpirun").map(canonical(folder)::resolve))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** mpirun finds the rest of its installation by its own path. */
  private static Path canonical(Path folder) {
    try {
      return folder.toRealPath();
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  /**
   * Starts to serve.
   *
   * @param file in which to list the hosts; its name is the one to {@link #awaitVariables} by
   * @param members the gang's member for each rank, where 0 is this one
   * @param stderr takes what mpirun has to say
   * @param onEnd is told if mpirun gives up, as after MPI_Abort
   */
  public PmixServer(
      Path program,
      Path file,
      List<Integer> members,
      Map<String, String> env,
      Consumer<byte[]> stderr,
      Runnable onEnd)
      throws IOException {
    String host = Environments.hostName();
    Files.write(
        file, members.stream().map(member -> member == 0 ? host : "task-" + member).toList());
    ProcessBuilder builder =
        new ProcessBuilder(
                "setsid",
                "setpriv",
                "--pdeathsig",
                "TERM",
                "--",
                program.toString(),
                "--hostfile",
                file.toString(),
                "--map-by",
                "seq",
                "--bind-to",
                "none",
                "--stdin",
                "none",
                "-np",
                Integer.toString(members.size()),
                "/bin/sh",
                "-c",
                STAND_IN,
                file.getFileName().toString())
            .redirectErrorStream(true);
    Map<String, String> own = new HashMap<>(env);
    own.keySet().removeIf(name -> name.startsWith("SLURM"));
    String agent = Libexec.program("candor-rsh").toString();
    own.putAll(
        Map.of(
            "OMPI_MCA_plm_rsh_agent",
            agent,
            "PRTE_MCA_plm_ssh_agent",
            agent,
            "OMPI_MCA_odls_base_sigkill_timeout",
            "0",
            "OMPI_ALLOW_RUN_AS_ROOT",
            "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
            "1"));
    Environments.replace(builder, own);
    mpirun = builder.start();
    Thread.ofPlatform().daemon().start(() -> watch(stderr, onEnd));
  }

  private void watch(Consumer<byte[]> stderr, Runnable onEnd) {
    byte[] buffer = new byte[4096];
    try (InputStream said = mpirun.getInputStream()) {
      for (int count = said.read(buffer); count >= 0 && !closing; count = said.read(buffer)) {
        stderr.accept(Arrays.copyOf(buffer, count));
      }
    } catch (IOException _) {
      // It has gone.
    }
    mpirun.onExit().join();
    if (!closing) {
      onEnd.run();
    }
  }

  /** On the rank's node, for as long as it is still wanted. */
  public static Map<String, String> awaitVariables(
      Path spool, String name, int rank, BooleanSupplier wanted)
      throws IOException, InterruptedException {
    Path file = spool.resolve(name + "." + rank);
    while (!Files.exists(file)) {
      if (!wanted.getAsBoolean()) {
        throw new IOException("its mpirun has given up");
      }
      Thread.sleep(BETWEEN_LOOKS);
    }
    String all = new String(Files.readAllBytes(file), UTF_8);
    Files.delete(file);
    return Stream.of(all.split("\0", -1))
        .filter(OF_OPEN_MPI.asMatchPredicate())
        .map(pair -> pair.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  @Override
  public void close() {
    closing = true;
    mpirun.toHandle().destroy();
    mpirun
        .onExit()
        .completeOnTimeout(mpirun, FOR_THE_END.toMillis(), TimeUnit.MILLISECONDS)
        .join()
        .destroyForcibly();
  }
}
