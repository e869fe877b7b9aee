package dev.candor.model.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.Resources;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A node.
 *
 * @param message its last change, which happened at {@code since}, and why it is down if it is
 * @param pool the innermost pool that it belongs to
 * @param reserved whom its room is kept for
 * @param window the id of the open window that sets it aside
 * @param fault why its agent, or the failures on it, took it out of service
 * @param drainReason as the admin gave it
 * @param notEnforced what its tasks are not held to
 * @param cluster given by a federation's router only
 */
public record NodeView(
    String name,
    NodeState state,
    Instant since,
    String message,
    String address,
    SortedMap<String, String> labels,
    @Nullable String pool,
    Resources resources,
    Resources used,
    int running,
    @Nullable Reserved reserved,
    @Nullable String window,
    @Nullable Instant drainDeadline,
    @Nullable String fault,
    @Nullable String drainReason,
    @Nullable String containerRuntime,
    List<String> notEnforced,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String cluster) {

  /**
   * Room is kept so that the job can start by {@code at}.
   *
   * @param resources the part of the node's free room that is kept
   */
  public record Reserved(String forJob, Instant at, Resources resources) {}
}
