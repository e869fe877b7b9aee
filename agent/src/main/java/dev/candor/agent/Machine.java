package dev.candor.agent;

import com.sun.management.OperatingSystemMXBean;
import dev.candor.agent.cgroup.CgroupTree;
import dev.candor.agent.container.Containers;
import dev.candor.agent.gpu.Gpus;
import dev.candor.model.node.HostName;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds out what this machine offers. In a container, that is what the container may use. */
final class Machine {
  private Machine() {}

  /** Throws IllegalArgumentException with a message for the operator. */
  static NodeSpec describe(
      AgentOptions options, Gpus gpus, CgroupTree cgroups, Containers containers)
      throws IOException {
    Resources detected =
        Resources.of(
            Map.of(
                Resources.CPU,
                Runtime.getRuntime().availableProcessors() * Resources.WHOLE,
                Resources.MEMORY,
                memory()));
    SortedMap<String, String> labels = new TreeMap<>();
    labels.put("arch", System.getProperty("os.arch").replace("aarch64", "arm64"));
    labels.put("os", System.getProperty("os.name").toLowerCase(Locale.ROOT));
    labels.putAll(gpus.labels());
    labels.putAll(options.labels());
    String name = options.name() != null ? options.name() : HostName.read();
    Resources offered = detected.plus(gpus.resources()).overriddenBy(options.resources());
    List<String> notEnforced = new ArrayList<>(cgroups.notEnforced());
    if (offered.get(Resources.GPU) > 0 && !cgroups.root().fencesDevices()) {
      notEnforced.add(Resources.GPU);
    }
    return new NodeSpec(
        name,
        offered,
        labels,
        Objects.requireNonNullElse(options.address(), ""),
        new NodeAbilities(containers.runtime().orElse(null), List.copyOf(notEnforced)));
  }

  /** Whether the operator keeps some of the machine's memory from the cluster. */
  static boolean heldBack(NodeSpec node) {
    return node.resources().get(Resources.MEMORY) < memory();
  }

  private static long memory() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }
}
