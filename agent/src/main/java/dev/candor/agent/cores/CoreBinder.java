package dev.candor.agent.cores;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.disk.StateFile;
import dev.candor.agent.kernel.KernelFiles;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives each attempt of whole cores its own, and keeps all other attempts on those that are left.
 * It leaves what it has given for the next agent.
 */
public final class CoreBinder {
  private final Topology topology;
  private final NavigableSet<Integer> usable;
  private final Path file;
  private final Map<String, Holding> holdings = new LinkedHashMap<>();

  /**
   * One attempt's.
   *
   * @param wanted 0 if it shares
   * @param cores empty while it shares
   * @param cpuset its folder, if it has one
   */
  private record Holding(int wanted, List<Integer> cores, @Nullable String cpuset) {}

  private record Saved(Map<String, Holding> holdings) {}

  private CoreBinder(NavigableSet<Integer> usable, Path file) {
    this.usable = usable;
    this.file = file;
    topology = Topology.read(Path.of("/sys/devices/system"), usable);
  }

  /**
   * Takes over the cores of the attempts that an earlier agent has left.
   *
   * @param root the parent of the attempts' cgroups
   * @throws IllegalArgumentException with a message for the operator
   */
  public static CoreBinder of(Cgroup root, Resources offered, Path data, Set<AttemptId> attempts)
      throws IOException {
    NavigableSet<Integer> usable =
        usable(
            root.cpuset()
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            "--bind-cores needs the cgroup controller cpuset, which this agent may not use; run it as root, or delegate that to it")));
    if (offered.get(Resources.CPU) > usable.size() * Resources.WHOLE) {
      throw new IllegalArgumentException(
          "--bind-cores can use only %s, but the node offers %s; lower cpu in --resources"
              .formatted(
                  Words.count(usable.size(), "core"),
                  Quantities.words(Resources.CPU, offered.get(Resources.CPU))));
    }
    CoreBinder binder = new CoreBinder(usable, data.resolve("cores"));
    StateFile.read(binder.file, Saved.class)
        .ifPresent(saved -> binder.holdings.putAll(saved.holdings()));
    binder.holdings.keySet().retainAll(attempts.stream().map(AttemptId::toString).toList());
    return binder;
  }

  /** Those of the cpuset on which the agent itself may run. */
  private static NavigableSet<Integer> usable(Path cpuset) throws IOException {
    Path v2 = cpuset.resolve("cpuset.cpus.effective");
    Path effective = Files.exists(v2) ? v2 : cpuset.resolve("cpuset.effective_cpus");
    NavigableSet<Integer> usable = CpuList.parse(KernelFiles.read(effective.toString()));
    KernelFiles.read("/proc/self/status")
        .lines()
        .filter(line -> line.startsWith("Cpus_allowed_list:"))
        .forEach(line -> usable.retainAll(CpuList.parse(line)));
    return usable;
  }

  /** Returns its own cores, if it gets any. */
  public synchronized List<Integer> bind(AttemptId id, long milliCores, Cgroup cgroup)
      throws IOException {
    int wanted = milliCores % Resources.WHOLE == 0 ? (int) (milliCores / Resources.WHOLE) : 0;
    holdings.remove(id.toString());
    var holding =
        new Holding(
            wanted,
            topology.choose(wanted, free()),
            cgroup.cpuset().map(Path::toString).orElse(null));
    holdings.put(id.toString(), holding);
    StateFile.write(file, new Saved(holdings));
    if (!holding.cores().isEmpty()) {
      moveThoseThatShare();
    }
    apply(holding, free());
    return holding.cores();
  }

  public synchronized void release(AttemptId id) throws IOException {
    Holding gone = holdings.remove(id.toString());
    if (gone == null) {
      return;
    }
    if (!gone.cores().isEmpty()) {
      moveThoseThatShare();
    }
    StateFile.write(file, new Saved(holdings));
  }

  /**
   * An attempt of whole cores shares only if it came while some that the server had given up were
   * still dying. It gets its own as soon as they are free.
   */
  private void moveThoseThatShare() {
    List<String> sharing =
        holdings.entrySet().stream()
            .filter(each -> each.getValue().cores().isEmpty() && each.getValue().cpuset() != null)
            .map(Map.Entry::getKey)
            .toList();
    for (String id : sharing) {
      Holding before = requireNonNull(holdings.get(id));
      if (before.wanted() > 0) {
        List<Integer> cores = topology.choose(before.wanted(), free());
        holdings.put(id, new Holding(before.wanted(), cores, before.cpuset()));
      }
    }
    NavigableSet<Integer> free = free();
    for (String id : sharing) {
      try {
        apply(requireNonNull(holdings.get(id)), free);
      } catch (IOException gone) {
        // Its cgroup went with a restart of the machine, and is no reason to fail another attempt.
      }
    }
  }

  /** A task that asks for no cpu must still run when every core is taken. */
  private void apply(Holding holding, NavigableSet<Integer> free) throws IOException {
    Collection<Integer> shared = free.isEmpty() ? usable : free;
    if (holding.cpuset() != null) {
      KernelFiles.write(
          holding.cpuset() + "/cpuset.cpus",
          CpuList.format(holding.cores().isEmpty() ? shared : holding.cores()));
    }
  }

  private NavigableSet<Integer> free() {
    NavigableSet<Integer> free = new TreeSet<>(usable);
    holdings.values().forEach(holding -> holding.cores().forEach(free::remove));
    return free;
  }
}
