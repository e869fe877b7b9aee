package dev.candor.model.window;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Nodes that are set aside from one moment up to another, in the cluster's time.
 *
 * @param users who may run there meanwhile; nobody, for maintenance
 */
public record Window(
    long number,
    List<String> nodes,
    long from,
    long until,
    List<String> users,
    @Nullable String reason,
    String by,
    long addedAt,
    @Nullable Long removedAt) {

  /** The letter keeps it from being taken for a job's. */
  public String id() {
    return "w" + number;
  }

  /** When it ends, or ended, one way or the other. */
  public long end() {
    return removedAt == null ? until : removedAt;
  }

  public Window removed(long at) {
    return new Window(number, nodes, from, until, users, reason, by, addedAt, at);
  }

  /** "window w3 (new disks)". */
  public String mention() {
    return "window " + id() + (reason == null ? "" : " (" + reason + ")");
  }
}
