package dev.candor.model.config;

import java.util.List;
import java.util.stream.Stream;

/**
 * One queue and those beneath it.
 *
 * @param path the names from the top, joined by dots
 * @param admins who may control the jobs here and beneath
 */
public record QueueConfig(
    String path,
    double weight,
    Portion guarantee,
    Limit limit,
    UserLimits users,
    List<String> admins,
    QueueTerms terms,
    List<QueueConfig> queues) {

  Stream<QueueConfig> subtree() {
    return Stream.concat(Stream.of(this), queues.stream().flatMap(QueueConfig::subtree));
  }
}
