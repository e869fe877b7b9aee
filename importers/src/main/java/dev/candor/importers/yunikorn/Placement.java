package dev.candor.importers.yunikorn;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Naming;
import dev.candor.importers.draft.QueueDraft;
import dev.candor.importers.source.Setting;
import dev.candor.model.text.Names;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Translates placement rules. One that would catch more jobs than it did is left out. */
record Placement(QueueDraft root) {
  private static final String NO_CREATION = "Candor makes no queues on demand";

  Optional<Entries> translate(Setting rule) {
    String kind = kind(rule);
    if (kind.equals("provided")) {
      if (rule.get("filter").isPresent() || rule.get("parent").isPresent()) {
        rule.drop(
            "a job that names a queue gives its whole path, and only submitters limits who may");
      } else if (creates(rule)) {
        rule.require("create").drop(NO_CREATION);
      }
      return Optional.empty();
    }
    Optional<List<String>> users = users(rule);
    Optional<String> queue = users.flatMap(_ -> queue(rule, kind));
    return queue.map(
        path ->
            (users.orElseThrow().isEmpty()
                    ? new Entries()
                    : new Entries().put("users", users.orElseThrow()))
                .put("queue", path));
  }

  static String kind(Setting rule) {
    return rule.require("name").text().toLowerCase(Locale.ROOT);
  }

  private static boolean creates(Setting rule) {
    return rule.get("create").map(Setting::truth).orElse(false);
  }

  /** An empty list matches everyone. */
  private static Optional<List<String>> users(Setting rule) {
    Setting filter = rule.get("filter").orElse(null);
    if (filter == null) {
      return Optional.of(List.of());
    }
    List<String> users =
        Stream.concat(
                Naming.users(filter, filter.items("users").stream().map(Setting::text).toList())
                    .stream(),
                // With other signs, YuniKorn takes a lone entry for a pattern.
                Naming.groups(
                    filter,
                    filter.items("groups").stream()
                        .map(Setting::text)
                        .filter(name -> name.matches("[\\w:.-]+"))
                        .toList())
                    .stream())
            .toList();
    if (users.isEmpty()
        || filter.get("type").filter(type -> type.text().equalsIgnoreCase("deny")).isPresent()) {
      rule.drop("a rule can pick users and groups by name, but not by pattern or exclusion");
      return Optional.empty();
    }
    return Optional.of(users);
  }

  private Optional<String> queue(Setting rule, String kind) {
    if (kind.equals("fixed")) {
      Optional<String> leaf = fixed(rule).filter(QueueDraft::isLeaf).map(QueueDraft::path);
      if (leaf.filter(path -> !path.isEmpty()).isEmpty()) {
        rule.drop("it names no leaf that exists, and " + NO_CREATION);
        return Optional.empty();
      }
      return leaf;
    }
    QueueDraft parent = parent(rule).orElse(null);
    if (parent == null || !(kind.equals("user") || kind.equals("tag"))) {
      rule.drop(
          "only user, tag and fixed rules under a fixed parent that exists have a counterpart");
      return Optional.empty();
    }
    String name =
        kind.equals("user")
            ? "{user}"
            : "{label." + rule.require("value").take().as(Names::dotted) + "}";
    if (parent.isLeaf()) {
      rule.take();
      rule.approximate(NO_CREATION + ", so these jobs share " + parent.path());
      return Optional.of(parent.path());
    }
    if (creates(rule)) {
      rule.require("create")
          .drop(NO_CREATION + "; a job with no queue of that name goes on to the next rule");
    }
    return Optional.of(parent.below(name));
  }

  private Optional<QueueDraft> parent(Setting rule) {
    Setting parent = rule.get("parent").orElse(null);
    if (parent == null) {
      return Optional.of(root);
    }
    return kind(parent).equals("fixed") && parent.get("filter").isEmpty()
        ? fixed(parent)
        : Optional.empty();
  }

  private Optional<QueueDraft> fixed(Setting rule) {
    // Whether it may be created is of no account, since only one that exists is found.
    rule.get("create").ifPresent(Setting::take);
    return parent(rule).flatMap(parent -> parent.find(rule.require("value").text()));
  }
}
