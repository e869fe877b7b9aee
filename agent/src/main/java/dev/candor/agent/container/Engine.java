package dev.candor.agent.container;

import dev.candor.agent.program.Program;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A container runtime that has answered.
 *
 * @param rootless whether root in its containers is the agent's account
 * @param unified whether Podman works with cgroups v2
 * @param keepsGroups whether a task has its account's further groups in a container
 */
record Engine(Kind kind, Program program, boolean rootless, boolean unified, boolean keepsGroups) {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
  private static final String CHOICE = "CANDOR_CONTAINER_RUNTIME";
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  /** In order of preference: only Podman can put a container inside the attempt's cgroup. */
  enum Kind {
    PODMAN,
    DOCKER;

    String command() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Throws IllegalArgumentException with a message for the operator. */
  static Optional<Engine> detect(Map<String, String> environment) {
    String choice = environment.getOrDefault(CHOICE, "");
    if (!List.of("", "none", "podman", "docker").contains(choice)) {
      throw new IllegalArgumentException(
          CHOICE + " is " + Words.quote(choice) + "; set it to podman, docker or none");
    }
    for (Kind kind : Kind.values()) {
      if (choice.isEmpty() || choice.equals(kind.command())) {
        try {
          return Optional.of(ask(kind, environment));
        } catch (IOException e) {
          // A client without an engine is common, and no fault unless the operator counts on it.
          if (choice.isEmpty()) {
            LOG.debug("not using {}: {}", kind.command(), e.getMessage());
          } else {
            LOG.warn("this node will run no images, since {}", e.getMessage());
          }
        }
      }
    }
    return Optional.empty();
  }

  private static Engine ask(Kind kind, Map<String, String> environment) throws IOException {
    Program program =
        Program.find(kind.command(), environment)
            .orElseThrow(() -> new IOException(kind.command() + " is not in the agent's PATH"));
    return switch (kind) {
      case PODMAN -> {
        String format =
            "--format={{.Host.CgroupsVersion}} rootless={{.Host.Security.Rootless}}"
                + " remote={{.Host.ServiceIsRemote}} runtime={{.Host.OCIRuntime.Name}}";
        String facts = program.run(PATIENCE, "info", format);
        if (!facts.contains("remote=false")) {
          throw new IOException("podman does not run its containers on this machine");
        }
        boolean rootless = facts.contains("rootless=true");
        yield new Engine(
            kind,
            program,
            rootless,
            facts.startsWith("v2"),
            !rootless || facts.strip().endsWith("crun"));
      }
      case DOCKER -> {
        String server = program.run(PATIENCE, "version", "--format={{json .Server}}");
        if (!server.contains("\"Version\"")) {
          throw new IOException("docker has no engine");
        }
        // The client would pass the agent's proxies into containers. The engine has its own.
        SortedMap<String, String> variables = new TreeMap<>(program.environment());
        variables.keySet().removeAll(Variables.PROXIES);
        yield new Engine(
            kind,
            new Program(program.file(), variables),
            server.contains("\"rootlesskit\""),
            false,
            false);
      }
    };
  }
}
