package dev.candor.federation.routing;

import dev.candor.model.config.Config;
import dev.candor.model.job.JobFile;
import dev.candor.server.access.Caller;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job file that needs a cluster.
 *
 * @param binding null if the policy is free to choose
 */
public record RoutingRequest(Caller caller, String text, JobFile file, @Nullable Binding binding) {
  /**
   * The only cluster that it may go to.
   *
   * @param grounds such as "it depends on job east-41"
   * @param insists whether it goes there even if it could run only elsewhere
   */
  public record Binding(String cluster, String grounds, boolean insists) {}

  /** The queues that its jobs name, the first job's first. */
  List<String> queues() {
    return file.jobs().stream()
        .map(job -> Objects.requireNonNullElse(job.queue(), Config.DEFAULT_QUEUE))
        .distinct()
        .toList();
  }
}
