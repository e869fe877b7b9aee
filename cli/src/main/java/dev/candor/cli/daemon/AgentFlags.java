package dev.candor.cli.daemon;

import dev.candor.agent.Agent;
import dev.candor.agent.AgentOptions;
import dev.candor.agent.Isolation;
import dev.candor.agent.hook.AgentLimits;
import dev.candor.agent.hook.ClientSetup;
import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Failure;
import dev.candor.model.resource.Resources;
import dev.candor.slurm.process.Libexec;
import java.net.URI;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that describe a node. */
public final class AgentFlags {
  @Option(
      names = "--name",
      paramLabel = "NAME",
      converter = Converters.Name.class,
      description = "The node's name. Default: the host's.")
  private @Nullable String name;

  @Option(
      names = "--resources",
      paramLabel = "LIST",
      description =
          "What it offers, such as cpu=16,memory=64Gi,gpu=2. What is left out is detected.")
  private Resources resources = Resources.NONE;

  @Option(
      names = "--label",
      paramLabel = "KEY=VALUE",
      split = ",",
      hideParamSyntax = true,
      description = "A label of the node, for pools and node selectors. Repeatable.")
  private Map<String, String> labels = new LinkedHashMap<>();

  @Option(
      names = "--address",
      paramLabel = "HOST",
      description = "Where the other members of a gang reach this node.")
  private @Nullable String address;

  @Option(
      names = "--any-user",
      description =
          "Run every user's jobs, even if the agent is not root. They can then read this account's files.")
  private boolean anyUser;

  @Option(
      names = "--max-processes",
      paramLabel = "N",
      converter = Converters.FromOne.class,
      description = "The most processes and threads of one attempt. Default: 16384.")
  private int maxProcesses = Math.toIntExact(AgentLimits.DEFAULT.processes());

  @Option(
      names = "--max-output",
      paramLabel = "SIZE",
      converter = Converters.Size.class,
      description =
          "How much of the end of an attempt's stdout, and of its stderr, is kept. Default: 256Mi.")
  private long maxOutput = AgentLimits.DEFAULT.outputBytes();

  @Option(
      names = "--keep-output",
      paramLabel = "SIZE",
      converter = Converters.Size.class,
      description =
          "How much disk all ended attempts may take; the oldest go first. Default: 10Gi.")
  private long keepOutput = AgentLimits.DEFAULT.keptBytes();

  @Option(
      names = "--bind-cores",
      description =
          "Give each task that asks for whole CPUs cores of its own, within one NUMA node where they fit.")
  private boolean bindCores;

  @Option(names = "--no-gpu-fence", description = "Let a task open GPUs that it was not given.")
  private boolean noGpuFence;

  @Mixin private CheckFlags checks = new CheckFlags();

  AgentFlags() {}

  /** An agent that is told nothing but its resources. */
  public static AgentFlags offering(Resources resources) {
    AgentFlags flags = new AgentFlags();
    flags.resources = resources;
    return flags;
  }

  public Agent start(
      List<URI> servers, String token, Path data, Optional<SSLContext> tls, Optional<Path> caFile) {
    String bin = System.getProperty("candor.bin", "");
    return Agent.start(
        new AgentOptions(
            servers,
            token,
            data,
            name,
            resources,
            new TreeMap<>(labels),
            address,
            tls.orElseGet(AgentFlags::usualTrust),
            anyUser,
            new AgentLimits(maxProcesses, maxOutput, keepOutput),
            new ClientSetup(
                bin.isEmpty() ? null : Path.of(bin),
                Libexec.folder().orElse(null),
                caFile.orElse(null)),
            checks.options(),
            new Isolation(bindCores, !noGpuFence)));
  }

  private static SSLContext usualTrust() {
    try {
      return SSLContext.getDefault();
    } catch (NoSuchAlgorithmException fault) {
      throw new Failure("this Java cannot set up TLS: " + fault.getMessage());
    }
  }
}
