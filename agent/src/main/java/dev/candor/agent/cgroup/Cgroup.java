package dev.candor.agent.cgroup;

import dev.candor.agent.kernel.KernelFiles;
import dev.candor.agent.process.Signal;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One control group, which has a folder in each hierarchy that is used. With none it is inert. */
public record Cgroup(Map<Controller, Path> folders) {
  /** From {@link #words}. */
  public static Cgroup of(List<String> words) {
    Map<Controller, Path> folders = new EnumMap<>(Controller.class);
    for (String word : words) {
      for (Controller controller : Controller.values()) {
        if (word.startsWith(controller.name()) && word.indexOf('=') == controller.name().length()) {
          folders.put(controller, Path.of(word.substring(word.indexOf('=') + 1)));
        }
      }
    }
    return new Cgroup(folders);
  }

  /** To be stored, or sent to the keeper. */
  public List<String> words() {
    return folders.entrySet().stream().map(part -> part.getKey() + "=" + part.getValue()).toList();
  }

  /**
   * The cgroup of an attempt beneath this one. On a machine with both versions, a container runtime
   * keeps its container beneath its client in v1 alone.
   */
  public Cgroup child(String name, boolean container) {
    Map<Controller, Path> used = new HashMap<>(folders);
    if (container && used.containsKey(Controller.MEMORY_V1)) {
      used.keySet().removeIf(controller -> !controller.isV1());
    } else if (used.containsKey(Controller.UNIFIED)) {
      used.remove(Controller.CPUACCT_V1);
    }
    if (container) {
      // The runtime shows a container only its own devices. And beneath a cpuset of v1, it would
      // make one that keeps that from shrinking.
      Stream.of(Controller.DEVICES_V1, Controller.DEVICES_V2, Controller.CPUSET_V1)
          .forEach(used::remove);
    }
    return new Cgroup(used).moved(folder -> folder.resolve(name));
  }

  public Cgroup parent() {
    return moved(folder -> folder.resolve("..").normalize());
  }

  private Cgroup moved(UnaryOperator<Path> move) {
    Map<Controller, Path> moved = new EnumMap<>(Controller.class);
    folders.forEach((controller, folder) -> moved.put(controller, move.apply(folder)));
    return new Cgroup(moved);
  }

  /** Makes it if need be. A request of 0 sets nothing. */
  public void create(long memoryBytes, long milliCores, long processes) throws IOException {
    for (Path folder : distinctFolders()) {
      if (!folder.toFile().mkdir()) {
        Files.createDirectories(folder);
      }
    }
    for (Map.Entry<Controller, Path> part : folders.entrySet()) {
      Path folder = part.getValue();
      switch (part.getKey()) {
        case MEMORY_V2 -> {
          if (memoryBytes > 0) {
            write(folder.resolve("memory.max"), memoryBytes);
            writeIfOffered(folder.resolve("memory.swap.max"), 0);
          }
        }
        case MEMORY_V1 -> {
          if (memoryBytes > 0) {
            write(folder.resolve("memory.limit_in_bytes"), memoryBytes);
            if (!writeIfOffered(folder.resolve("memory.memsw.limit_in_bytes"), memoryBytes)) {
              write(folder.resolve("memory.swappiness"), 0);
            }
          }
        }
        case CPU_V2 -> write(folder.resolve("cpu.weight"), Math.clamp(milliCores / 25, 1, 10_000));
        case CPU_V1 -> write(folder.resolve("cpu.shares"), Math.clamp(milliCores, 2, 262_144));
        case PIDS_V2, PIDS_V1 -> write(folder.resolve("pids.max"), processes);
        case CPUSET_V1 -> inheritCpuset(folder);
        case UNIFIED, CPUACCT_V1, DEVICES_V2, DEVICES_V1, CPUSET_V2 -> {}
      }
    }
  }

  /** In v1 a new one has neither cores nor memory, and takes no process. */
  static void inheritCpuset(Path folder) throws IOException {
    for (String file : List.of("cpuset.cpus", "cpuset.mems")) {
      write(folder.resolve(file), KernelFiles.read(folder.resolveSibling(file).toString()).strip());
    }
  }

  /** The folder whose {@code cpuset.cpus} says where its processes run. */
  public Optional<Path> cpuset() {
    return Optional.ofNullable(
        folders.getOrDefault(Controller.CPUSET_V2, folders.get(Controller.CPUSET_V1)));
  }

  public boolean fencesDevices() {
    return folders.containsKey(Controller.DEVICES_V1) || folders.containsKey(Controller.DEVICES_V2);
  }

  /** Keeps its processes from opening these, if it {@link #fencesDevices}. */
  public void deny(Collection<DeviceNumber> devices) throws IOException {
    Path v1 = folders.get(Controller.DEVICES_V1);
    Path v2 = folders.get(Controller.DEVICES_V2);
    if (v1 != null) {
      for (DeviceNumber device : devices) {
        write(v1.resolve("devices.deny"), "c " + device.major() + ":" + device.minor() + " rwm");
      }
    } else if (v2 != null) {
      DeviceFilter.attach(v2, devices);
    }
  }

  /** The files to which a process of one thread writes 0 to move itself in. */
  public List<Path> entrances() {
    // Moving a thread spares the lock on all processes that moving a process takes.
    return folders.entrySet().stream()
        .map(part -> part.getValue().resolve(part.getKey().isV1() ? "tasks" : "cgroup.procs"))
        .distinct()
        .toList();
  }

  /** Any one folder knows all the processes; the unified one can also kill them. */
  public Optional<Path> mainFolder() {
    return folders.keySet().stream().min(Comparator.naturalOrder()).map(folders::get);
  }

  /** The living processes, those in cgroups beneath it included. */
  public List<Integer> members() {
    List<Integer> members = new ArrayList<>();
    mainFolder().ifPresent(folder -> collect(folder, members));
    return members;
  }

  private static void collect(Path folder, List<Integer> members) {
    try {
      KernelFiles.read(folder + "/cgroup.procs")
          .lines()
          .forEach(pid -> members.add(Integer.valueOf(pid)));
      beneath(folder).forEach(inner -> collect(inner, members));
    } catch (IOException removed) {
      // Only an empty cgroup can be.
    }
  }

  /** A folder has two links, and one more for each folder in it; that spares listing most. */
  private static List<Path> beneath(Path folder) throws IOException {
    return Files.getAttribute(folder, "unix:nlink").equals(2)
        ? List.of()
        : Stream.ofNullable(folder.toFile().listFiles(File::isDirectory))
            .flatMap(Arrays::stream)
            .map(File::toPath)
            .toList();
  }

  /** Returns whether any process was alive. Repeat it until none is. */
  public boolean kill() {
    List<Integer> members = members();
    if (!members.isEmpty() && !killAtOnce()) {
      // Forbid new processes first, or a fork bomb would outrun the kills.
      tryToWrite(Controller.PIDS_V1, "pids.max", 0);
      tryToWrite(Controller.PIDS_V2, "pids.max", 0);
      members.forEach(Signal.KILL::send);
    }
    return !members.isEmpty();
  }

  /** From Linux 5.14 on. */
  private boolean killAtOnce() {
    return tryToWrite(Controller.UNIFIED, "cgroup.kill", 1);
  }

  private boolean tryToWrite(Controller controller, String file, long value) {
    Path folder = folders.get(controller);
    try {
      return folder != null && writeIfOffered(folder.resolve(file), value);
    } catch (IOException refused) {
      return false;
    }
  }

  /** Whether the kernel took the order, which it does for any cgroup of v2. */
  public boolean freeze(boolean frozen) {
    return tryToWrite(Controller.UNIFIED, "cgroup.freeze", frozen ? 1 : 0);
  }

  /** Empty where it is not counted. */
  public Optional<MemoryUse> memory(boolean ended) {
    try {
      return Optional.ofNullable(new Meter(folders).memory(ended));
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  public Counters read() throws IOException {
    return new Meter(folders).read();
  }

  /** Whether the kernel is known to have killed one of its processes for lack of memory. */
  public boolean hasLostProcessToMemory() {
    try {
      return new Meter(folders).memoryKills() > 0;
    } catch (IOException unknown) {
      return false;
    }
  }

  /** Removes it, with any beneath it, if it is there. */
  public void remove() throws IOException {
    for (Path folder : distinctFolders()) {
      remove(folder);
    }
  }

  private static void remove(Path folder) throws IOException {
    if (!folder.toFile().delete() && Files.exists(folder)) {
      for (Path inner : beneath(folder)) {
        remove(inner);
      }
      Files.deleteIfExists(folder);
    }
  }

  /** The kernel refuses while it holds a process or another cgroup. */
  public void removeIfEmpty() {
    distinctFolders().forEach(folder -> folder.toFile().delete());
  }

  private List<Path> distinctFolders() {
    return folders.values().stream().distinct().toList();
  }

  static void write(Path file, Object value) throws IOException {
    KernelFiles.write(file.toString(), value.toString());
  }

  private static boolean writeIfOffered(Path file, long value) throws IOException {
    try {
      write(file, value);
      return true;
    } catch (NoSuchFileException notOffered) {
      return false;
    }
  }
}
