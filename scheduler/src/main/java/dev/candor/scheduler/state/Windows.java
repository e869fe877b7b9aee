package dev.candor.scheduler.state;

import dev.candor.model.job.GroupSpec;
import dev.candor.model.window.Window;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.ActiveWindow;
import dev.candor.scheduler.nodes.Placement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The windows that have not ended.
 *
 * <p>A job's demands name those that its tasks would run into, and so leave their nodes out. All
 * that places a task thereby obeys them, and jobs that end in time have a shape of their own. This
 * keeps the demands true as time passes.
 */
public final class Windows {
  private final Cluster cluster;

  /** Oldest first. */
  private final List<ActiveWindow> live = new ArrayList<>();

  /** Those that may have tasks to stop once they are open. */
  private final Set<ActiveWindow> uncleared = new LinkedHashSet<>();

  /** Jobs by the moment from which one more window is in their way. */
  private final NavigableMap<Long, Set<ActiveJob>> byCutoff = new TreeMap<>();

  private final Map<ActiveJob, Long> cutoffs = new HashMap<>();
  private @Nullable Window newest;

  Windows(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Oldest first. Callers must not change it. One that has ended stays until the next pass. */
  public List<ActiveWindow> all() {
    return live;
  }

  public long lastNumber() {
    return newest == null ? 0 : newest.number();
  }

  /** Adds a window, or replaces it with one that has been removed. */
  public void put(Window window) {
    if (window.number() >= lastNumber()) {
      newest = window;
    }
    live.removeIf(old -> old.window().number() == window.number());
    uncleared.retainAll(live);
    if (window.end() > cluster.now()) {
      live.add(new ActiveWindow(window));
      uncleared.add(live.getLast());
    }
    cluster.jobs().all().forEach(this::review);
  }

  /** As {@link LiveState} has them. */
  List<Window> saved() {
    return Stream.concat(live.stream().map(ActiveWindow::window), Stream.ofNullable(newest))
        .distinct()
        .toList();
  }

  /** Those that a task of the group would run into if it started at this moment. */
  public List<ActiveWindow> against(ActiveJob job, int group, long start) {
    if (live.isEmpty()) {
      return List.of();
    }
    long length = length(job.spec().groups().get(group));
    return live.stream()
        .filter(
            window -> !window.admits(job.queueUser().person()) && window.overlaps(start, length))
        .toList();
  }

  /** Those that the job would run into on these seats if it started at this moment. */
  public List<ActiveWindow> against(ActiveJob job, Placement placement, long start) {
    if (live.isEmpty()) {
      return List.of();
    }
    return placement.entries().stream()
        .flatMap(
            entry ->
                against(job, entry.group(), start).stream()
                    .filter(window -> window.covers(entry.seat().node())))
        .distinct()
        .toList();
  }

  private static long length(GroupSpec group) {
    Duration limit = group.timeLimit();
    return limit == null ? ActiveAttempt.NEVER : limit.toMillis();
  }

  /** The moment from which one more window is in the job's way, or {@link ActiveAttempt#NEVER}. */
  public long cutoff(ActiveJob job) {
    return cutoffs.getOrDefault(job, ActiveAttempt.NEVER);
  }

  /** To be called when the job has been given its demands. */
  void watch(ActiveJob job) {
    forget(job);
    if (live.isEmpty()) {
      return;
    }
    long next = ActiveAttempt.NEVER;
    for (ActiveWindow window : live) {
      for (GroupSpec group : job.spec().groups()) {
        if (!window.admits(job.queueUser().person())
            && length(group) <= window.window().from() - cluster.now()) {
          next = Math.min(next, window.window().from() - length(group) + 1);
        }
      }
    }
    if (next != ActiveAttempt.NEVER) {
      cutoffs.put(job, next);
      byCutoff.computeIfAbsent(next, _ -> new LinkedHashSet<>()).add(job);
    }
  }

  void forget(ActiveJob job) {
    Long cutoff = cutoffs.isEmpty() ? null : cutoffs.remove(job);
    if (cutoff != null) {
      byCutoff.computeIfPresent(
          cutoff, (_, jobs) -> jobs.remove(job) && jobs.isEmpty() ? null : jobs);
    }
  }

  private void review(ActiveJob job) {
    if (IntStream.range(0, job.demands().size())
        .allMatch(
            group ->
                job.demand(group).key().windows().equals(against(job, group, cluster.now())))) {
      watch(job);
    } else {
      cluster.rebind(job);
    }
  }

  /** Applies what follows from the time. */
  void advance() {
    if (live.isEmpty()) {
      return;
    }
    if (live.removeIf(window -> window.window().until() <= cluster.now())) {
      uncleared.retainAll(live);
      cluster.jobs().all().forEach(this::review);
    }
    while (!byCutoff.isEmpty() && byCutoff.firstKey() <= cluster.now()) {
      List.copyOf(byCutoff.firstEntry().getValue()).forEach(this::review);
    }
  }

  /** The open ones that may have tasks to stop. Each is given once, until {@link #recheck}. */
  public List<ActiveWindow> takeUncleared() {
    if (uncleared.isEmpty()) {
      return List.of();
    }
    List<ActiveWindow> open =
        uncleared.stream().filter(window -> window.window().from() <= cluster.now()).toList();
    open.forEach(uncleared::remove);
    return open;
  }

  /** To be called when an attempt runs, with no order to stop, in a place that no pass gave it. */
  public void recheck() {
    uncleared.addAll(live);
  }

  /** When the time alone next changes anything here for a job. */
  public long nextMoment() {
    if (live.isEmpty() || cluster.jobs().all().isEmpty()) {
      return ActiveAttempt.NEVER;
    }
    long next = byCutoff.isEmpty() ? ActiveAttempt.NEVER : byCutoff.firstKey();
    for (ActiveWindow window : live) {
      next =
          Math.min(
              next, uncleared.contains(window) ? window.window().from() : window.window().until());
    }
    return next;
  }
}
