package dev.candor.agent;

import com.sun.management.OperatingSystemMXBean;
import dev.candor.agent.gpu.Gpus;
import dev.candor.model.node.HostName;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds out what this machine offers. In a container, that is what the container may use. */
final class Machine {
  private Machine() {}

  /** Throws IllegalArgumentException with a message for the operator. */
  static NodeSpec describe(AgentOptions options, Gpus gpus, NodeAbilities abilities)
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
    return new NodeSpec(
        name,
        detected.plus(gpus.resources()).overriddenBy(options.resources()),
        labels,
        Objects.requireNonNullElse(options.address(), ""),
        abilities);
  }

  /** Whether the operator keeps some of the machine's memory from the cluster. */
  static boolean heldBack(NodeSpec node) {
    return node.resources().get(Resources.MEMORY) < memory();
  }

  private static long memory() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }
}
