package dev.candor.scheduler;

import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import dev.candor.model.window.Window;
import dev.candor.model.window.WindowRequest;
import dev.candor.scheduler.control.WindowControl;
import dev.candor.scheduler.nodes.ActiveWindow;
import dev.candor.scheduler.state.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Adding and removing windows, at one moment. */
public final class WindowCommands {
  /** Each may split the jobs of every shape in two. */
  private static final int MOST = 100;

  /**
   * A start further back than clocks differ is more likely a slip, and would stop tasks at once.
   */
  private static final Duration LATEST = Duration.ofMinutes(5);

  private static final Duration FURTHEST = Duration.ofDays(3_650);

  private final Cluster cluster;
  private final WindowControl control;
  private final Consumer<String> checkNode;

  WindowCommands(Cluster cluster, WindowControl control, Consumer<String> checkNode) {
    this.cluster = cluster;
    this.control = control;
    this.checkNode = checkNode;
  }

  /**
   * Sets the nodes aside.
   *
   * @throws Refusal naming the key at fault
   */
  public Window add(WindowRequest request, String by) {
    request.nodes().forEach(checkNode);
    long now = cluster.now();
    Instant asked = request.from();
    long from = asked == null ? now : asked.toEpochMilli() - cluster.clockOffset();
    long until = from + request.length().toMillis();
    if (from < now - LATEST.toMillis() || until <= now) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          0,
          "from",
          "that was %s ago; give a time in the future".formatted(Durations.format(now - from)));
    }
    if (until > now + FURTHEST.toMillis()) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          "a window must end within %s days; for longer, drain the nodes"
              .formatted(FURTHEST.toDays()));
    }
    if (live().count() >= MOST) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "there are %s windows already, which is the limit; remove one first".formatted(MOST));
    }
    Window window =
        new Window(
            cluster.windows().lastNumber() + 1,
            request.nodes(),
            Math.max(from, now),
            until,
            request.users(),
            request.reason(),
            by,
            now,
            null);
    live().forEach(other -> refuseClash(window, other));
    control.save(window);
    return window;
  }

  /** A task must be admitted by every window that it meets, so one of the two would be in vain. */
  private static void refuseClash(Window window, Window other) {
    if (window.users().isEmpty()
        || other.users().isEmpty()
        || window.users().equals(other.users())
        || window.from() >= other.until()
        || other.from() >= window.until()) {
      return;
    }
    List<String> shared =
        window.nodes().stream().filter(new HashSet<>(other.nodes())::contains).toList();
    if (!shared.isEmpty()) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          "%s keeps %s for %s during that time; choose other nodes or another time, or remove it"
              .formatted(other.mention(), Words.list(shared, 5), Words.list(other.users(), 5)));
    }
  }

  /** Gives the nodes back. Empty if no such window is open or to come. */
  public Optional<Window> remove(String id) {
    Optional<Window> removed =
        live()
            .filter(window -> window.id().equals(id))
            .findFirst()
            .map(window -> window.removed(cluster.now()));
    removed.ifPresent(control::save);
    return removed;
  }

  private Stream<Window> live() {
    return cluster.windows().all().stream()
        .map(ActiveWindow::window)
        .filter(window -> window.until() > cluster.now());
  }
}
