package dev.candor.agent.keeper;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.cgroup.Counters;
import dev.candor.agent.process.Leader;
import dev.candor.agent.process.Linux;
import dev.candor.agent.process.Orphans;
import dev.candor.agent.process.ProcessTable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Settles the attempts that were running when the last keeper, or the machine, was cut short. */
public final class Leftovers {
  public static final Cause REBOOT =
      Cause.lost("the machine restarted before the task's end was recorded");

  private static final Cause KEEPER_DIED =
      Cause.lost("the node's keeper process died, so whatever was left of the task was killed");
  private static final long LONGEST_DEATH_MILLIS = 10_000;

  private Leftovers() {}

  /** What it takes to find an attempt's processes again. */
  static KeeperMessage record(Start start) {
    KeeperMessage record =
        new KeeperMessage(KeeperMessage.Kind.RUNNING)
            .with("id", start.id())
            .with("boot", ProcessTable.boot())
            .with("mark", start.mark())
            .withAll("cgroup", start.cgroup().words());
    Start.Container container = start.container();
    return container == null ? record : container.remover().addTo(record);
  }

  /** Reads all of a record that settling it would, and so throws if any of that is damaged. */
  static void check(KeeperMessage record) {
    var _ =
        List.of(
            leader(record),
            Progress.of(record),
            cgroup(record),
            Optional.ofNullable(Remover.of(record)));
  }

  private static Leader leader(KeeperMessage record) {
    return new Leader(record.text("boot"), (int) record.number("pid"), record.number("ticks"));
  }

  /** Only a parent learns how a process ends, so the tasks are killed and the attempts lost. */
  static void settle(Records records, long now) {
    List<KeeperMessage> unfinished =
        records.all().stream()
            .filter(record -> record.kind() == KeeperMessage.Kind.RUNNING)
            .toList();
    List<KeeperMessage> recent = unfinished.stream().filter(Leftovers::isOfThisBoot).toList();
    if (!recent.isEmpty()) {
      kill(recent);
    }
    for (KeeperMessage record : unfinished) {
      var _ = records.write(ending(record, now).message());
    }
  }

  /** A record may be damaged, and an empty or common mark would condemn the whole machine. */
  static Set<String> marks(List<KeeperMessage> records) {
    // A cgroup knows its members better than any mark.
    return records.stream()
        .filter(record -> cgroup(record).folders().isEmpty())
        .map(record -> record.text("mark"))
        .filter(mark -> mark.startsWith(Start.MARK + "=/"))
        .collect(Collectors.toSet());
  }

  /** Likewise a cgroup is taken for the attempt's only if it has its name. */
  static Cgroup cgroup(KeeperMessage record) {
    return Cgroup.of(
        record.all("cgroup").stream()
            .filter(folder -> folder.endsWith("/" + record.text("id")))
            .toList());
  }

  private static boolean isOfThisBoot(KeeperMessage record) {
    return record.text("boot").equals(ProcessTable.boot());
  }

  private static void kill(List<KeeperMessage> records) {
    Orphans orphans = new Orphans(records.stream().map(Leftovers::leader).toList(), marks(records));
    List<Process> removals =
        records.stream()
            .flatMap(record -> Stream.ofNullable(Remover.of(record)))
            .flatMap(remover -> remover.start().stream())
            .toList();
    long deadline = Linux.millisSinceBoot() + LONGEST_DEATH_MILLIS;
    boolean busy = true;
    while (busy && Linux.millisSinceBoot() < deadline) {
      busy = orphans.kill() || removals.stream().anyMatch(Process::isAlive);
      for (KeeperMessage record : records) {
        busy |= cgroup(record).kill();
      }
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
    removals.forEach(Process::destroyForcibly);
  }

  static Ending ending(KeeperMessage record, long now) {
    Counters counters;
    try {
      counters = cgroup(record).read();
    } catch (IOException goneWithTheBoot) {
      counters = Counters.NONE;
    }
    Progress progress = Progress.of(record);
    Cause cause = Cause.of(record);
    if (cause == null && counters.memoryKills() == 0) {
      cause = isOfThisBoot(record) ? KEEPER_DIED : REBOOT;
    }
    return new Ending(
        record.text("id"),
        now,
        progress.folder(),
        null,
        cause,
        counters.withPeak(progress.peakMemoryBytes()),
        null,
        "",
        progress.pausedMillis());
  }
}
