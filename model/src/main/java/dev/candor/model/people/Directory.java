package dev.candor.model.people;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Who is in which group, by the configuration and by what has been attested. It is mutable. */
public final class Directory {
  private final SortedMap<String, SortedMap<Attestation.Source, Attestation>> attested =
      new TreeMap<>();
  private final Map<String, Set<String>> configured = new HashMap<>();
  private final Map<String, Person> people = new HashMap<>();

  /** The members of each group. */
  public void configure(Map<String, List<String>> groups) {
    configured.clear();
    people.clear();
    groups.forEach(
        (group, members) ->
            members.forEach(
                user -> configured.computeIfAbsent(user, _ -> new TreeSet<>()).add(group)));
  }

  /** Whether it would be news. */
  public boolean lacks(Attestation word, long wallNow) {
    Attestation known =
        attested.getOrDefault(word.user(), Collections.emptySortedMap()).get(word.source());
    return known == null || word.supersedes(known, wallNow);
  }

  public void put(Attestation word) {
    attested.computeIfAbsent(word.user(), _ -> new TreeMap<>()).put(word.source(), word);
    people.remove(word.user());
  }

  public Person person(String user) {
    if (!configured.containsKey(user) && !attested.containsKey(user)) {
      return new Person(user, Set.of());
    }
    return people.computeIfAbsent(user, this::gather);
  }

  private Person gather(String user) {
    Set<String> groups = new TreeSet<>(configured.getOrDefault(user, Set.of()));
    Collection<Attestation> words =
        attested.getOrDefault(user, Collections.emptySortedMap()).values();
    // Who has left a group would else keep it by never coming in that way again.
    long latest = words.stream().mapToLong(Attestation::at).max().orElse(0);
    words.stream()
        .filter(word -> !word.hasLapsed(latest))
        .forEach(word -> groups.addAll(word.groups()));
    return new Person(user, Collections.unmodifiableSet(groups));
  }

  /** By user. */
  public List<Attestation> attestations() {
    return attested.values().stream().flatMap(words -> words.values().stream()).toList();
  }
}
