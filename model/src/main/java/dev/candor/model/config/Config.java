package dev.candor.model.config;

import dev.candor.model.document.Document;
import dev.candor.model.document.Value;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A checked configuration.
 *
 * @param retention how long history is kept; null for ever
 * @param blameNodes whether failures move retries, jobs and nodes, and spend nothing if they are
 *     the node's
 * @param rackLabel the nodes under one of its values are kept whole where that can be
 * @param groups the members of each, beside those that are attested
 * @param users what binds each across all queues
 */
public record Config(
    Duration nodeTimeout,
    List<PreemptionRule> preemptionRules,
    Duration preemptionAfter,
    List<PoolConfig> pools,
    List<QueueConfig> queues,
    List<PlacementRule> placement,
    @Nullable Duration retention,
    KeptOutput keptOutput,
    boolean blameNodes,
    String rackLabel,
    SortedMap<String, List<String>> groups,
    UserLimits users) {

  public static final int MAX_QUEUES = 10_000;

  /** The queue of a job that names none and matches no placement rule. */
  public static final String DEFAULT_QUEUE = "default";

  /** What holds until a configuration is applied. */
  public static final String DEFAULT_TEXT = "queues:\n  default: {}\n";

  /**
   * Reads and checks a configuration file.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static Config parse(String text) {
    Value root = Document.parse(text);
    if (root instanceof Value.Empty) {
      throw root.invalid("the configuration is empty; write {} to mean the defaults");
    }
    return ConfigReader.read(root);
  }

  /** Every queue, parents before their children. */
  public Stream<QueueConfig> allQueues() {
    return queues.stream().flatMap(QueueConfig::subtree);
  }

  /**
   * Whether priorities count between the users of a leaf with these terms. Otherwise a user's order
   * only that user's jobs, or anyone could name a number that outranks fair share.
   */
  public boolean grantsPriority(QueueTerms terms) {
    return terms.maxPriority() != null
        || terms.order() == QueueOrder.FIFO
        || preemptionRules.contains(PreemptionRule.PRIORITY);
  }

  public boolean hasBudgets() {
    return allQueues()
        .flatMap(
            queue ->
                Stream.concat(
                    Stream.of(queue.limit(), queue.users().general()),
                    queue.users().named().values().stream()))
        .anyMatch(limit -> limit.budget() != null);
  }

  /** Every user and group that it names, but for the members of its own groups. */
  public Stream<String> names() {
    Stream<List<String>> ofQueues =
        allQueues()
            .flatMap(
                queue ->
                    Stream.of(
                        Objects.requireNonNullElse(queue.terms().submitters(), List.<String>of()),
                        List.copyOf(queue.users().named().keySet()),
                        queue.admins()));
    return Stream.concat(
            Stream.concat(ofQueues, placement.stream().map(PlacementRule::users))
                .flatMap(List::stream),
            users.named().keySet().stream())
        .distinct();
  }
}
