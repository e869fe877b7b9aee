package dev.candor.importers.draft;

import dev.candor.importers.source.Setting;
import dev.candor.model.config.Config;
import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A queue that is being written. The root stands for the cluster, and has no keys of its own. */
public final class QueueDraft {
  private static final int MAX_DEPTH = 24;
  private static final BigDecimal LIGHTEST = new BigDecimal("0.001");
  private static final BigDecimal HEAVIEST = BigDecimal.valueOf(1_000_000);

  private final List<String> path;
  private final String original;
  private final Entries keys = new Entries();
  private final Map<String, QueueDraft> children = new LinkedHashMap<>();

  /** The paths of the whole tree, shared by all of its queues. */
  private final Set<String> paths;

  private QueueDraft(List<String> path, String original, Set<String> paths) {
    this.paths = paths;
    this.path = path;
    this.original = original;
  }

  public static QueueDraft root() {
    return new QueueDraft(List.of(), "root", new HashSet<>());
  }

  /** Adds a queue, which this setting names. */
  public QueueDraft add(Setting source, String name) {
    if (path.size() == MAX_DEPTH) {
      throw source.invalid("queues are nested deeper than the limit of " + MAX_DEPTH + " levels");
    }
    String word = Naming.word(source, name);
    QueueDraft child =
        new QueueDraft(Stream.concat(path.stream(), Stream.of(word)).toList(), name, paths);
    if (!paths.add(child.path())) {
      throw source.invalid("two queues would be named " + Words.quote(child.path()));
    }
    if (paths.size() > Config.MAX_QUEUES) {
      throw source.invalid("more than the limit of " + Config.MAX_QUEUES + " queues");
    }
    children.put(word, child);
    return child;
  }

  public String path() {
    return String.join(".", path);
  }

  public Entries keys() {
    return keys;
  }

  /** Keeps it within what a weight may be. */
  public void weigh(BigDecimal weight) {
    keys.put("weight", weight.setScale(3, RoundingMode.HALF_UP).max(LIGHTEST).min(HEAVIEST));
  }

  public boolean isLeaf() {
    return children.isEmpty();
  }

  public Collection<QueueDraft> children() {
    return children.values();
  }

  public Stream<QueueDraft> subtree() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(QueueDraft::subtree));
  }

  /** The queue at a path of foreign names, with or without "root" in front. */
  public Optional<QueueDraft> find(String foreignPath) {
    Optional<QueueDraft> found = Optional.of(this);
    for (String name : foreignPath.replaceFirst("(?i)^root(\\.|$)", "").split("\\.", -1)) {
      if (!name.isEmpty()) {
        found = found.flatMap(queue -> queue.child(name));
      }
    }
    return found;
  }

  private Optional<QueueDraft> child(String name) {
    return Optional.ofNullable(children.get(name))
        .or(
            () ->
                children().stream()
                    .filter(child -> child.original.equalsIgnoreCase(name))
                    .findFirst());
  }

  /** The path of a child whose name a placement rule fills in. */
  public String below(String placeholder) {
    return path.isEmpty() ? placeholder : path() + "." + placeholder;
  }

  /** What goes under its key "queues". */
  public Entries queues() {
    Entries queues = new Entries();
    children.forEach(
        (name, child) ->
            queues.put(name, new Entries().putAll(child.keys).putIfAny("queues", child.queues())));
    return queues;
  }
}
