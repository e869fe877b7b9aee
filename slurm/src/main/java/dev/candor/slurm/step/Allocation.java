package dev.candor.slurm.step;

import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmError;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The job that srun runs in, as the variables on its first node tell. Lists are by node. */
record Allocation(
    String id,
    String job,
    List<String> nodes,
    List<String> addresses,
    List<Integer> cpus,
    List<Integer> gpus,
    Path spool) {
  /** Empty anywhere else. */
  static Optional<Allocation> here(Session session) {
    Function<String, List<String>> list =
        name -> session.variable(name).map(text -> List.of(text.split(",", -1))).orElse(List.of());
    Function<String, List<Integer>> counts =
        name ->
            list.apply(name).stream()
                .map(count -> count.isEmpty() ? 0 : Integer.parseInt(count))
                .toList();
    return session
        .variable("CANDOR_BATCH_JOB")
        .map(
            id ->
                new Allocation(
                    id,
                    session.env().getOrDefault("CANDOR_JOB", ""),
                    list.apply(
                        session.env().containsKey("CANDOR_NODES") ? "CANDOR_NODES" : "CANDOR_NODE"),
                    list.apply("CANDOR_PEERS"),
                    counts.apply("CANDOR_BATCH_CPUS"),
                    counts.apply("CANDOR_GPUS"),
                    Path.of(session.env().getOrDefault("CANDOR_SCRATCH", ""), "slurm")));
  }

  SlurmError unable(String cause) {
    return new SlurmError("Unable to create step for job %s: %s".formatted(id, cause));
  }

  /** That under which these nodes reach the first. */
  InetAddress addressFor(List<Integer> others) throws IOException {
    for (int node : others.stream().filter(each -> each > 0).toList()) {
      InetAddress own = InetAddress.getByName(addresses.getFirst());
      InetAddress other = InetAddress.getByName(addresses.get(node));
      if (!own.isLoopbackAddress()) {
        return own;
      }
      // An agent beside the server is known by a loopback address. Nothing is sent.
      if (!other.isLoopbackAddress()) {
        try (DatagramSocket probe = new DatagramSocket()) {
          probe.connect(other, 1);
          return probe.getLocalAddress();
        }
      }
    }
    return InetAddress.getLoopbackAddress();
  }
}
