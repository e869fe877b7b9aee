package dev.candor.importers.yarn;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Naming;
import dev.candor.importers.draft.QueueDraft;
import dev.candor.importers.source.Setting;
import dev.candor.model.people.Person;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Turns queue-mappings into placement rules. */
final class Mappings {
  private static final String ANY_USER = "%user";

  private Mappings() {}

  static List<Entries> of(Setting list, QueueDraft root) {
    List<Entries> rules = new ArrayList<>();
    for (String mapping : YarnQueue.words(list)) {
      List<String> parts = Arrays.stream(mapping.split(":", -1)).map(String::strip).toList();
      if (parts.size() != 3 || !parts.getFirst().matches("[ug]")) {
        throw list.invalid(Words.quote(mapping) + " is not a mapping like u:USER:QUEUE");
      }
      String target = parts.getLast();
      if (parts.getFirst().equals("u")
          && parts.get(1).equals(ANY_USER)
          && target.matches("(.*\\.)?%(primary|secondary)_group")) {
        rules.addAll(byGroup(list, mapping, target, root));
        continue;
      }
      if (target.matches(".*%(primary|secondary)_group.*")) {
        list.approximate(mapping + " is left out; write a placement rule for each group");
        continue;
      }
      boolean group = parts.getFirst().equals("g");
      boolean anyone = !group && parts.get(1).equals(ANY_USER);
      List<String> name = List.of(parts.get(1));
      List<String> users =
          anyone ? List.of() : group ? Naming.groups(list, name) : Naming.users(list, name);
      if (anyone || !users.isEmpty()) {
        for (String queue : queues(list, mapping, target, root)) {
          rules.add(
              (anyone ? new Entries() : new Entries().put("users", users)).put("queue", queue));
        }
      }
    }
    return rules;
  }

  /** A rule for each leaf, which takes the members of the group of its name. */
  private static List<Entries> byGroup(
      Setting list, String mapping, String target, QueueDraft root) {
    int dot = target.lastIndexOf('.');
    list.approximate(mapping + " takes any of a user's groups, and not only that one");
    return (dot < 0
            ? root.subtree()
            : find(target.substring(0, dot), root).stream()
                .flatMap(parent -> parent.children().stream()))
        .filter(queue -> queue.isLeaf() && !queue.path().isEmpty())
        .map(QueueDraft::path)
        .map(
            path ->
                new Entries()
                    .put("users", List.of(Person.GROUP + path.substring(path.lastIndexOf('.') + 1)))
                    .put("queue", path))
        .toList();
  }

  private static List<String> queues(Setting list, String mapping, String target, QueueDraft root) {
    if (target.equals(ANY_USER)) {
      // A leaf's short name will do, wherever it is.
      return root.subtree()
          .filter(queue -> queue.children().stream().anyMatch(QueueDraft::isLeaf))
          .map(parent -> parent.below("{user}"))
          .toList();
    }
    boolean perUser = target.endsWith("." + ANY_USER);
    String named = perUser ? target.substring(0, target.lastIndexOf('.')) : target;
    QueueDraft queue = find(named, root).orElse(null);
    if (queue == null || (!perUser && !queue.isLeaf())) {
      list.approximate(mapping + " is left out, since it names no one leaf that exists");
      return List.of();
    }
    if (perUser && queue.isLeaf()) {
      list.approximate(mapping + " puts its users together in " + queue.path());
    }
    return List.of(queue.isLeaf() ? queue.path() : queue.below("{user}"));
  }

  /** By its whole path, or by the end of the path of just one queue. */
  private static Optional<QueueDraft> find(String name, QueueDraft root) {
    List<QueueDraft> ending =
        root.subtree().filter(queue -> queue.path().endsWith("." + name)).toList();
    return root.find(name)
        .or(() -> ending.size() == 1 ? Optional.of(ending.getFirst()) : Optional.empty());
  }
}
