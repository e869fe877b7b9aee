package dev.candor.agent.container;

import dev.candor.agent.disk.PrivateFiles;
import dev.candor.agent.process.Account;
import dev.candor.agent.process.Command;
import dev.candor.agent.process.Exports;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.process.Limits;
import dev.candor.agent.program.Program;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The containers of one agent. Every method waits for the runtime, and may be called for different
 * attempts at once. All that they know is on disk, so a later agent can finish what this one began.
 */
public final class Containers {
  private static final Logger LOG = LoggerFactory.getLogger(Containers.class);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String STATE =
      "--format={{.State.Status}} {{.State.ExitCode}} {{.State.OOMKilled}}";
  private static final Pattern STATE_FORM = Pattern.compile("(\\w+) (-?\\d{1,9}) (true|false)");

  private final Path folder;
  private final Map<String, String> environment;
  private final Optional<Engine> engine;
  private final boolean agentIsRoot = Account.current().isRoot();

  private Containers(Path folder, Map<String, String> environment) {
    this.folder = folder;
    this.environment = environment;
    engine = Engine.detect(environment);
  }

  /**
   * Finds out what this machine has.
   *
   * @param environment the agent's own
   * @throws IllegalArgumentException with a message for the operator
   */
  public static Containers detect(Path data, Map<String, String> environment) throws IOException {
    Path folder =
        Files.createDirectories(data.toAbsolutePath().resolve("containers"), PrivateFiles.FOLDER);
    return new Containers(folder, environment);
  }

  /** "podman" or "docker", if one works here. */
  public Optional<String> runtime() {
    return engine.map(found -> found.kind().command());
  }

  /** Whether a container lies beneath its client's cgroup. If not, the runtime sets its limits. */
  public boolean sharesCgroup() {
    return engine.filter(found -> found.kind() == Engine.Kind.PODMAN).isPresent();
  }

  /** Makes all that the container needs but does not start it. Clean up even if this fails. */
  public Client prepare(ContainerTask task) throws LaunchFailure, IOException {
    Engine found =
        engine.orElseThrow(() -> new LaunchFailure("this node has no working Podman or Docker"));
    String variables = Variables.fileText(task, found.kind());
    Workspace workspace = workspace(task.launch().id());
    Files.createDirectory(workspace.folder());
    Files.createSymbolicLink(workspace.runtime(), found.program().file());
    Files.writeString(workspace.variables(), variables);
    Identity identity = Identity.of(task.account());
    identity.writeLists(workspace, task.scratch());
    boolean guarded = agentIsRoot && !task.account().isRoot();
    TaskFolder taskFolder = TaskFolder.of(task, identity, guarded, workspace);
    return new Client(
        new RunArguments(found, task, workspace).build(identity, taskFolder),
        List.of(found.program().file().toString(), "kill", workspace.containerName()),
        found.program().environment(),
        workspace.folder(),
        taskFolder.path(),
        workspace.containerId());
  }

  /**
   * The runtime's client for one more command in a running container, with these variables added.
   */
  public Command exec(
      AttemptId id, List<String> command, Map<String, String> variables, boolean terminal)
      throws LaunchFailure {
    Engine found =
        engine.orElseThrow(() -> new LaunchFailure("this node has no working Podman or Docker"));
    Workspace workspace = workspace(id);
    List<String> words =
        new ArrayList<>(
            List.of(
                found.program().file().toString(), "exec", "--interactive", "--tty=" + terminal));
    // Docker always has keys that leave a session. By default it would take Ctrl-P from a shell.
    words.add(
        "--detach-keys="
            + (found.kind() == Engine.Kind.PODMAN ? "" : "ctrl-@,ctrl-^,ctrl-_,ctrl-^"));
    variables.forEach((name, value) -> words.add("--env=" + name + "=" + value));
    words.add(workspace.containerName());
    words.addAll(command);
    return new Command(
        words,
        Exports.of(found.program().environment()),
        workspace.folder().toString(),
        null,
        Limits.NONE,
        false);
  }

  /**
   * Asks the runtime, once the client has exited and before the clean-up.
   *
   * @param stderrTail the attempt's, where the client has said why it could not start the task
   */
  public Ending ending(AttemptId id, String stderrTail) {
    Workspace workspace = workspace(id);
    boolean marked = Files.exists(workspace.outOfMemoryMark());
    try {
      Program runtime = runtimeOf(workspace);
      if (workspace.containerId().toFile().length() == 0) {
        return neverStarted(stderrTail);
      }
      String answer =
          runtime.run(PATIENCE, "container", "inspect", STATE, workspace.containerName());
      Matcher state = STATE_FORM.matcher(answer.strip());
      if (!state.matches()) {
        throw new IOException("it answered " + Words.quote(answer));
      }
      boolean outOfMemory = marked || Boolean.parseBoolean(state.group(3));
      int code = Integer.parseInt(state.group(2));
      return switch (state.group(1)) {
        case "created", "configured", "initialized" -> neverStarted(stderrTail);
        case "exited", "stopped" -> new Ending.Ran(code < 0 ? null : code, outOfMemory);
        default -> new Ending.Ran(null, outOfMemory);
      };
    } catch (IOException e) {
      LOG.debug("the runtime does not say how attempt {} ended: {}", id, e.getMessage());
      return new Ending.Ran(null, marked);
    }
  }

  private static Ending neverStarted(String stderrTail) {
    String cause = Program.lastLine(stderrTail);
    return new Ending.NeverStarted(
        "cannot start the container: "
            + (cause.isEmpty() ? "the runtime gave no cause" : cause.replaceFirst("^Error: ", "")));
  }

  /** Kills and removes the attempt's container, if it has one. Safe to repeat. */
  public void cleanUp(AttemptId id) {
    cleanUp(workspace(id));
  }

  /** Finishes the clean-ups that a crash or a failing runtime cut short. */
  public void cleanUpExcept(Set<AttemptId> tracked) throws IOException {
    Set<Workspace> kept = tracked.stream().map(this::workspace).collect(Collectors.toSet());
    try (Stream<Path> folders = Files.list(folder)) {
      folders.map(Workspace::new).filter(each -> !kept.contains(each)).forEach(this::cleanUp);
    }
  }

  private void cleanUp(Workspace workspace) {
    if (!workspace.exists()) {
      return;
    }
    try {
      if (Files.isSymbolicLink(workspace.runtime())) {
        Path idFile = workspace.containerId();
        String id = Files.exists(idFile) ? Files.readString(idFile).strip() : "";
        remove(runtimeOf(workspace), workspace.containerName());
        removeFromRunc(id);
      }
      Pin.release(workspace.pin());
      workspace.delete();
    } catch (IOException e) {
      LOG.warn(
          "cannot remove the container {} ({}); the agent's next start will try again",
          workspace.containerName(),
          e.getMessage());
    }
  }

  /** With --force, neither runtime minds if there is no such container. */
  private static void remove(Program runtime, String name) throws IOException {
    if (runtime.file().endsWith(Engine.Kind.PODMAN.command())) {
      runtime.run(PATIENCE, "rm", "--force", "--volumes", "--time=0", name);
    } else {
      runtime.run(PATIENCE, "rm", "--force", "--volumes", name);
    }
  }

  /** Podman whose monitor was killed with the task does not tell runc, which then keeps cgroups. */
  private void removeFromRunc(String id) throws IOException {
    Optional<Program> runc = Program.find("runc", environment);
    if (runc.isPresent()
        && id.matches("\\p{XDigit}{64}")
        && Files.exists(Path.of("/run/runc", id))) {
      runc.get().run(PATIENCE, "delete", "--force", id);
    }
  }

  private Program runtimeOf(Workspace workspace) throws IOException {
    return Program.at(Files.readSymbolicLink(workspace.runtime()), environment);
  }

  private Workspace workspace(AttemptId id) {
    return new Workspace(folder.resolve(id.toString()));
  }
}
