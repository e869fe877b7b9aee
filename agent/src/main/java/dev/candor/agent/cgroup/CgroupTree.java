package dev.candor.agent.cgroup;

import dev.candor.model.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cgroup that holds those of all attempts. It lies beneath the agent's own, or beneath one that
 * was delegated to it.
 */
public final class CgroupTree implements AutoCloseable {
  /** Where the agent and its keeper go, since in v2 only a leaf may hold processes. */
  private static final String LEAF = "candor-agent";

  private static final String CHOICE = "CANDOR_CGROUP";
  private static final String SUBTREE = "cgroup.subtree_control";
  private static final List<Controller> V2 =
      List.of(Controller.MEMORY_V2, Controller.CPU_V2, Controller.PIDS_V2);

  private final Map<Controller, Path> folders = new EnumMap<>(Controller.class);
  private final long pid;

  /** The v2 cgroup that this process left for the leaf. */
  private @Nullable Path vacated;

  /**
   * Takes what the kernel and this account allow, which may be nothing.
   *
   * @param process this process's folder in /proc
   * @param name which no other agent on the machine uses
   * @param environment whose {@code CANDOR_CGROUP} may name a cgroup to use in place of its own
   * @throws IllegalArgumentException if that one cannot be used
   */
  public CgroupTree(Path process, long pid, String name, Map<String, String> environment) {
    this.pid = pid;
    String delegated = environment.getOrDefault(CHOICE, "");
    Map<Controller, Path> own;
    try {
      own = Mounts.writable(process, delegated.isEmpty() ? null : delegated);
    } catch (IOException noCgroups) {
      own = Map.of();
    }
    if (own.isEmpty() && !delegated.isEmpty()) {
      throw new IllegalArgumentException(
          "%s is %s, which is no cgroup that this account may write to; give one like /system.slice/candor-tasks.service, or unset it"
              .formatted(CHOICE, Words.quote(delegated)));
    }
    own.forEach(
        (controller, folder) -> {
          if (controller == Controller.UNIFIED) {
            claimUnified(folder.endsWith(LEAF) ? folder.resolve("..").normalize() : folder, name);
          } else {
            claim(controller, folder.resolve(name));
          }
        });
  }

  private boolean claim(Controller controller, Path folder) {
    boolean made = folder.toFile().mkdir() || Files.isDirectory(folder);
    if (made) {
      folders.put(controller, folder);
    }
    return made;
  }

  private void claimUnified(Path own, String name) {
    Path folder = own.resolve(name);
    if (!claim(Controller.UNIFIED, folder)) {
      return;
    }
    try {
      List<String> offered = words(own.resolve("cgroup.controllers"));
      List<Controller> wanted =
          V2.stream().filter(controller -> offered.contains(controller.kernelName())).toList();
      if (!wanted.isEmpty() && vacate(own)) {
        for (Controller controller : wanted) {
          if (enable(own, controller) && enable(folder, controller)) {
            folders.put(controller, folder);
          }
        }
      }
    } catch (IOException refused) {
      // The cgroup still kills and counts, and the node says what it does not enforce.
    }
  }

  /** False if the cgroup holds a process of someone else's, which is not ours to move. */
  private boolean vacate(Path own) throws IOException {
    // The root of all alone has no type, and may hold processes beside its children.
    if (Files.notExists(own.resolve("cgroup.type"))) {
      return true;
    }
    List<String> members = words(own.resolve("cgroup.procs"));
    if (members.equals(List.of(Long.toString(pid)))) {
      Cgroup.write(Files.createDirectories(own.resolve(LEAF)).resolve("cgroup.procs"), pid);
      vacated = own;
      return true;
    }
    return members.isEmpty();
  }

  private static boolean enable(Path folder, Controller controller) {
    try {
      if (!words(folder.resolve(SUBTREE)).contains(controller.kernelName())) {
        Cgroup.write(folder.resolve(SUBTREE), "+" + controller.kernelName());
      }
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  private static List<String> words(Path file) throws IOException {
    return Stream.of(Files.readString(file).split("\\s+", -1))
        .filter(word -> !word.isEmpty())
        .toList();
  }

  public Cgroup root() {
    return new Cgroup(folders);
  }

  /** What tasks are not held to. */
  public List<String> notEnforced() {
    Set<String> held =
        folders.keySet().stream().map(Controller::kernelName).collect(Collectors.toSet());
    return V2.stream()
        .map(Controller::kernelName)
        .filter(name -> !held.contains(name))
        .map(name -> name.equals("pids") ? "processes" : name)
        .toList();
  }

  /** Leaves things as they were found, unless tasks still run. */
  @Override
  public void close() throws IOException {
    root().removeIfEmpty();
    Path own = vacated;
    if (own != null && folders.values().stream().noneMatch(Files::exists)) {
      for (String name : words(own.resolve(SUBTREE))) {
        Cgroup.write(own.resolve(SUBTREE), "-" + name);
      }
      Cgroup.write(own.resolve("cgroup.procs"), pid);
      own.resolve(LEAF).toFile().delete();
    }
  }
}
