package dev.candor.model.config;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * One queue and those beneath it.
 *
 * @param path the names from the top, joined by dots
 * @param userLimit binds each user separately
 * @param namedUsers limits that replace {@code userLimit} for these users
 */
public record QueueConfig(
    String path,
    double weight,
    Portion guarantee,
    Limit limit,
    Limit userLimit,
    SortedMap<String, Limit> namedUsers,
    QueueTerms terms,
    List<QueueConfig> queues) {

  Stream<QueueConfig> subtree() {
    return Stream.concat(Stream.of(this), queues.stream().flatMap(QueueConfig::subtree));
  }
}
