package dev.candor.model.config;

import dev.candor.model.people.Person;
import dev.candor.model.resource.Resources;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options that a queue takes from its parent unless it sets them itself.
 *
 * @param defaultResources for tasks that do not name them
 * @param quantum requests round up to a multiple of it
 * @param scavenger whether it gets only the room that nobody else wants
 * @param submitters null lets everyone submit
 * @param idleGpus null lets them be
 */
public record QueueTerms(
    QueueOrder order,
    @Nullable String pool,
    Resources defaultResources,
    Resources quantum,
    boolean wholeNodes,
    boolean preemptible,
    boolean scavenger,
    @Nullable List<String> submitters,
    @Nullable Integer maxPriority,
    @Nullable Duration defaultTimeLimit,
    @Nullable Duration maxTimeLimit,
    Duration maxGrace,
    @Nullable IdleGpus idleGpus) {

  public static final QueueTerms DEFAULTS =
      new QueueTerms(
          QueueOrder.FAIR,
          null,
          Resources.NONE,
          Resources.NONE,
          false,
          true,
          false,
          null,
          null,
          null,
          null,
          Duration.ofHours(1),
          null);

  public boolean admits(Person person) {
    return submitters == null || person.isAmong(submitters);
  }
}
