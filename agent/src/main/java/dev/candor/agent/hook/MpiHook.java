package dev.candor.agent.hook;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.disk.Scratch;
import dev.candor.model.node.HostName;
import dev.candor.model.protocol.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has the mpirun of Open MPI and of MPICH start its ranks in the members of a gang. */
record MpiHook(@Nullable Path libexec) implements Hook {
  private static final List<String> AGENTS =
      List.of("OMPI_MCA_plm_rsh_agent", "PRTE_MCA_plm_ssh_agent", "HYDRA_LAUNCHER_EXEC");

  /** Open MPI would bind every job's ranks to the node's first cores. */
  private static final List<String> BINDINGS =
      List.of("OMPI_MCA_hwloc_base_binding_policy", "PRTE_MCA_hwloc_default_binding_policy");

  @Override
  public void prepare(Plan plan) throws IOException {
    describe(plan);
    if (applies(plan)) {
      Scratch scratch = requireNonNull(plan.scratch);
      Map<String, Integer> slots = slots(plan.launch);
      write(scratch.openMpiHosts(), slots, " slots=");
      write(scratch.mpichHosts(), slots, ":");
    }
  }

  private static void write(Path file, Map<String, Integer> slots, String between)
      throws IOException {
    Files.deleteIfExists(file);
    Files.write(
        file,
        slots.entrySet().stream().map(host -> host.getKey() + between + host.getValue()).toList(),
        StandardOpenOption.CREATE_NEW);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
  }

  /** A job's own env may replace the first two lists with anything. */
  private boolean applies(Plan plan) {
    Launch launch = plan.launch;
    int size = list(launch, "CANDOR_CPUS").size();
    return libexec != null
        && launch.image() == null
        && launch.id().task() < size
        && Stream.of("CANDOR_NODES", "CANDOR_PEERS")
            .allMatch(name -> list(launch, name).size() == size);
  }

  private static List<String> list(Launch launch, String variable) {
    String text = launch.env().get(variable);
    return text == null ? List.of() : List.of(text.split(",", -1));
  }

  /**
   * The cores on each node, which MPI must take for one host however many members it has. This one
   * comes first, so that an mpirun of few ranks stays here.
   */
  private static Map<String, Integer> slots(Launch launch) throws IOException {
    List<String> nodes = list(launch, "CANDOR_NODES");
    List<String> cpus = list(launch, "CANDOR_CPUS");
    int own = launch.id().task();
    String here = ownHost(list(launch, "CANDOR_PEERS"), own);
    Map<String, Integer> slots = new LinkedHashMap<>();
    for (int offset = 0; offset < nodes.size(); offset++) {
      int rank = (own + offset) % nodes.size();
      if (!cpus.get(rank).isEmpty()) {
        slots.merge(
            nodes.get(rank).equals(nodes.get(own)) ? here : nodes.get(rank),
            Math.max(1, Integer.parseInt(cpus.get(rank))),
            Integer::sum);
      }
    }
    return slots;
  }

  /** mpirun must know it for this machine, and MPICH has the other nodes dial it. */
  private static String ownHost(List<String> addresses, int own) throws IOException {
    String address = addresses.get(own);
    boolean onlyFromHere =
        address.startsWith("127.") && !addresses.stream().allMatch(address::equals);
    // A host file has no way to spell an address of IPv6.
    return onlyFromHere || address.contains(":") ? HostName.read() : address;
  }

  /** The submitter's own settings win. */
  @Override
  public void describe(Plan plan) {
    if (applies(plan)) {
      Scratch scratch = requireNonNull(plan.scratch);
      Map<String, String> variables =
          new TreeMap<>(
              Map.of(
                  "HYDRA_LAUNCHER",
                  "ssh",
                  "HYDRA_HOST_FILE",
                  scratch.mpichHosts().toString(),
                  "OMPI_MCA_orte_default_hostfile",
                  scratch.openMpiHosts().toString(),
                  "PRTE_MCA_prte_default_hostfile",
                  scratch.openMpiHosts().toString()));
      AGENTS.forEach(
          name -> variables.put(name, requireNonNull(libexec).resolve("candor-rsh").toString()));
      BINDINGS.forEach(name -> variables.put(name, "none"));
      variables.keySet().removeAll(plan.submittersVariables().keySet());
      plan.nodeVariables.putAll(variables);
    }
  }
}
