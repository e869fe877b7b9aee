package dev.candor.agent.cgroup;

import static java.util.Objects.requireNonNull;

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
 * The cgroup that holds those of all attempts. It lies beneath the agent's own, beneath one that
 * was delegated to it, or beneath one of the {@link Ancestors} of a cgroup that it shares.
 */
public final class CgroupTree implements AutoCloseable {
  /** Where the agent and its keeper go, since in v2 only a leaf may hold processes. */
  private static final String LEAF = "candor-agent";

  private static final String CHOICE = "CANDOR_CGROUP";
  private static final String SUBTREE = "cgroup.subtree_control";
  private static final List<Controller> V2 =
      List.of(Controller.MEMORY_V2, Controller.CPU_V2, Controller.PIDS_V2);

  private static final List<Controller> V1 =
      List.of(Controller.MEMORY_V1, Controller.CPU_V1, Controller.PIDS_V1, Controller.CPUACCT_V1);

  private final Map<Controller, Path> folders = new EnumMap<>(Controller.class);
  private final long pid;
  private final String name;

  /** Where it may make cgroups. */
  private final Map<Controller, Path> homes;

  /** The v2 cgroup that this process left for the leaf. */
  private @Nullable Path vacated;

  /**
   * Takes what the kernel and this account allow, which may be nothing.
   *
   * @param process this process's folder in /proc
   * @param name which no other agent on the machine uses
   * @param environment whose {@code CANDOR_CGROUP} may name a cgroup to use in place of its own
   * @param cpusets whether tasks are to be bound to cores
   * @throws IllegalArgumentException if that cgroup cannot be used
   */
  public CgroupTree(
      Path process, long pid, String name, Map<String, String> environment, boolean cpusets) {
    this.pid = pid;
    this.name = name;
    String delegated = environment.getOrDefault(CHOICE, "");
    homes = findHomes(process, delegated);
    Path own = homes.get(Controller.UNIFIED);
    if (own != null) {
      List<Controller> wanted =
          Stream.concat(V2.stream(), Stream.of(Controller.CPUSET_V2).filter(_ -> cpusets)).toList();
      Path home = own.endsWith(LEAF) ? own.resolve("..").normalize() : own;
      // An agent inside a job must keep its tasks in that job.
      boolean mayLeave = delegated.isEmpty() && !environment.containsKey("CANDOR_JOB");
      claimUnified(mayLeave ? Ancestors.homeFor(home, pid, wanted) : home, wanted);
    }
    V1.forEach(this::claimV1);
    if (cpusets && claimV1(Controller.CPUSET_V1)) {
      prepareCpuset();
    }
  }

  private static Map<Controller, Path> findHomes(Path process, String delegated) {
    Map<Controller, Path> found = new EnumMap<>(Controller.class);
    String cause = "not a cgroup that this account may write to";
    try {
      found.putAll(Mounts.writable(process, delegated.isEmpty() ? null : delegated));
      if (!delegated.isEmpty()
          && found.containsKey(Controller.UNIFIED)
          && !Mounts.mayMoveTo(process, delegated)) {
        found.remove(Controller.UNIFIED);
        cause =
            "out of this account's reach, since moving a process there needs write access to a cgroup above both it and the agent's own";
      }
    } catch (IOException noCgroups) {
      found.clear();
    }
    if (found.isEmpty() && !delegated.isEmpty()) {
      throw new IllegalArgumentException(
          "%s is %s, which is %s; give one like /system.slice/candor-tasks.service to an agent that is root, or unset it"
              .formatted(CHOICE, Words.quote(delegated), cause));
    }
    return found;
  }

  private boolean claimV1(Controller controller) {
    Path home = homes.get(controller);
    return home != null && claim(controller, home.resolve(name));
  }

  private void prepareCpuset() {
    Path folder = requireNonNull(folders.get(Controller.CPUSET_V1));
    try {
      Cgroup.inheritCpuset(folder);
    } catch (IOException refused) {
      folders.remove(Controller.CPUSET_V1);
      folder.toFile().delete();
    }
  }

  /** From now on attempts can be denied devices, if the kernel allows it. In v2 that takes root. */
  public void claimDevices() {
    Path unified = folders.get(Controller.UNIFIED);
    if (claimV1(Controller.DEVICES_V1) || unified == null) {
      return;
    }
    Path trial = unified.resolve("trial");
    try {
      DeviceFilter.attach(Files.createDirectories(trial), List.of());
      folders.put(Controller.DEVICES_V2, unified);
    } catch (IOException refused) {
      // The node says what it does not enforce.
    } finally {
      trial.toFile().delete();
    }
  }

  private boolean claim(Controller controller, Path folder) {
    boolean made = folder.toFile().mkdir() || Files.isDirectory(folder);
    if (made) {
      folders.put(controller, folder);
    }
    return made;
  }

  private void claimUnified(Path own, List<Controller> all) {
    Path folder = own.resolve(name);
    if (!claim(Controller.UNIFIED, folder)) {
      return;
    }
    try {
      List<Controller> wanted = Ancestors.offered(own, all);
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

  static List<String> words(Path file) throws IOException {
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
        .filter(kind -> !held.contains(kind))
        .map(kind -> kind.equals("pids") ? "processes" : kind)
        .toList();
  }

  /** Leaves things as they were found, unless tasks still run. */
  @Override
  public void close() throws IOException {
    root().removeIfEmpty();
    Path own = vacated;
    if (own != null && folders.values().stream().noneMatch(Files::exists)) {
      for (String kind : words(own.resolve(SUBTREE))) {
        Cgroup.write(own.resolve(SUBTREE), "-" + kind);
      }
      Cgroup.write(own.resolve("cgroup.procs"), pid);
      own.resolve(LEAF).toFile().delete();
    }
  }
}
