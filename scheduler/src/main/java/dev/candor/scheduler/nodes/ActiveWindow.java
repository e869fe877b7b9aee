package dev.candor.scheduler.nodes;

import dev.candor.model.people.Person;
import dev.candor.model.window.Window;
import java.util.HashSet;
import java.util.Set;

/**
 * A window that has not ended. Demands are told apart by these, so each is equal only to itself.
 */
public final class ActiveWindow {
  private final Window window;
  private final Set<String> nodes;
  private final Set<String> users;

  public ActiveWindow(Window window) {
    this.window = window;
    this.nodes = new HashSet<>(window.nodes());
    this.users = new HashSet<>(window.users());
  }

  public Window window() {
    return window;
  }

  public boolean covers(KnownNode node) {
    return nodes.contains(node.name());
  }

  public boolean admits(Person person) {
    return person.isAmong(users);
  }

  /** Whether a run would meet it. One with no time limit has the greatest length there is. */
  public boolean overlaps(long start, long length) {
    return start < window.until() && length > window.from() - start;
  }
}
