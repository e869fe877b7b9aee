package dev.candor.agent.container;

import static java.util.Objects.requireNonNull;

import dev.candor.model.resource.Resources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The runtime's command line. A user's words are each one argument, and never pass for a flag. */
final class RunArguments {
  private static final long SHARES_PER_CORE = 1_024;
  private static final long FEWEST_SHARES = 2;
  private static final long MOST_SHARES = 262_144;

  private final List<String> words = new ArrayList<>();
  private final Engine engine;
  private final ContainerTask task;
  private final Workspace workspace;

  RunArguments(Engine engine, ContainerTask task, Workspace workspace) {
    this.engine = engine;
    this.task = task;
    this.workspace = workspace;
  }

  List<String> build(Identity identity, TaskFolder folder) {
    tellOfLostGroups(identity);
    add(engine.program().file().toString());
    switch (engine.kind()) {
      case PODMAN -> podman();
      case DOCKER -> docker();
    }
    add("--name=" + workspace.containerName(), "--cidfile=" + workspace.containerId());
    add("--env-file=" + workspace.variables(), "--log-driver=none");
    add("--entrypoint=", "--no-healthcheck", "--sig-proxy=true");
    // Gangs need the node's network and shared memory. And as process 1 of a namespace of its own,
    // a task would ignore SIGTERM, while an init in front of it would hide a missing program.
    add("--network=host", "--ipc=host", "--pid=host");
    if (task.launch().resources().get(Resources.MEMORY) == 0) {
      add("--oom-score-adj=1000");
    }
    if (!task.cores().isEmpty()) {
      add("--cpuset-cpus=" + task.cores());
    }
    if (task.stdin()) {
      add("--interactive");
    }
    account(identity);
    mount(task.scratch(), task.scratch().toString(), "");
    if (!folder.source().equals(task.scratch())) {
      mount(folder.source(), folder.path(), "");
    }
    add("--workdir=" + folder.path(), "--", requireNonNull(task.launch().image()));
    words.addAll(task.launch().command());
    return List.copyOf(words);
  }

  /** As the first line of its stderr, where the "permission denied" that it explains will be. */
  private void tellOfLostGroups(Identity identity) {
    if (!engine.keepsGroups() && !identity.account().isRoot() && identity.groups().size() > 1) {
      add(
          "/bin/sh",
          "-c",
          "echo \"$0\" >&2; exec \"$@\"",
          "candor: in this container %s lacks the further groups %s, since %s"
              .formatted(
                  identity.account().name(),
                  String.join(", ", identity.groups().subList(1, identity.groups().size())),
                  switch (engine.kind()) {
                    case PODMAN -> "rootless Podman passes them on only with the runtime crun";
                    case DOCKER -> "Docker cannot pass them on safely; Podman can";
                  }));
    }
  }

  /** The container goes beneath the client's cgroup, and so is held and measured with it. */
  private void podman() {
    if (!task.inCgroup()) {
      add("run");
    } else if (engine.unified()) {
      add("--cgroup-manager=cgroupfs", "run", "--cgroups=split", "--pids-limit=-1");
    } else {
      add("--cgroup-manager=cgroupfs", "run", "--cgroups=no-conmon", "--cgroup-parent=.");
      add("--pids-limit=-1");
    }
    // The agent's proxy settings may hold a password.
    add("--http-proxy=false", "--env-host=false");
    task.gpus().forEach(gpu -> add("--device=nvidia.com/gpu=" + gpu));
  }

  /** Docker's daemon starts the container, out of reach of the attempt's cgroup. */
  private void docker() {
    Resources request = task.launch().resources();
    long shares = request.get(Resources.CPU) * SHARES_PER_CORE / Resources.WHOLE;
    add("run", "--cpu-shares=" + Math.clamp(shares, FEWEST_SHARES, MOST_SHARES));
    add("--pids-limit=" + task.maxProcesses());
    // A name with no value unsets the variable, and keeps the client from setting it.
    Variables.PROXIES.stream()
        .filter(name -> !task.variables().containsKey(name))
        .forEach(name -> add("--env=" + name));
    long memory = task.memoryLimit();
    if (memory > 0) {
      add("--memory=" + memory, "--memory-swap=" + memory);
    }
    if (!task.gpus().isEmpty()) {
      add("--gpus=" + field("device=" + String.join(",", task.gpus())));
    }
  }

  private void account(Identity identity) {
    if (engine.rootless() || identity.account().isRoot()) {
      add("--user=0:0");
      if (engine.rootless() && engine.keepsGroups()) {
        add("--group-add=keep-groups");
      }
      return;
    }
    add("--user=" + identity.uid() + ":" + identity.gid());
    add("--cap-drop=ALL", "--security-opt=no-new-privileges");
    mount(workspace.passwd(), "/etc/passwd", ",readonly");
    mount(workspace.group(), "/etc/group", ",readonly");
    // Docker looks these up in the image's own list, whatever is mounted over it.
    if (engine.keepsGroups()) {
      identity.groups().stream().skip(1).forEach(group -> add("--group-add=" + group));
    }
  }

  private void mount(Path source, String destination, String options) {
    add(
        "--mount=type=bind,%s,%s%s"
            .formatted(field("source=" + source), field("destination=" + destination), options));
  }

  /** Both runtimes read such a flag as a line of CSV. */
  private static String field(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  private void add(String... more) {
    Collections.addAll(words, more);
  }
}
