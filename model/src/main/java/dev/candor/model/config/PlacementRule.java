package dev.candor.model.config;

import dev.candor.model.people.Namespaces;
import dev.candor.model.people.Person;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Chooses the queue of a job that names none.
 *
 * @param users empty matches every user
 * @param labels all of which the job must have
 * @param queue a path, in which {@code {user}} and {@code {label.KEY}} are filled in
 */
public record PlacementRule(List<String> users, SortedMap<String, String> labels, String queue) {
  static final Pattern PLACEHOLDER = Pattern.compile("\\{(?:user|label\\.([^{}]+))}");

  /** The path that this rule gives the job, if it applies. */
  public Optional<String> queueFor(Person person, Map<String, String> jobLabels) {
    if ((!users.isEmpty() && !person.isAmong(users))
        || !jobLabels.entrySet().containsAll(labels.entrySet())) {
      return Optional.empty();
    }
    // A missing label leaves a path that no queue has.
    return Optional.of(
        PLACEHOLDER
            .matcher(queue)
            .replaceAll(
                match ->
                    Matcher.quoteReplacement(
                        match.group(1) == null
                            ? Namespaces.shortName(person.user())
                            : jobLabels.getOrDefault(match.group(1), "?"))));
  }
}
