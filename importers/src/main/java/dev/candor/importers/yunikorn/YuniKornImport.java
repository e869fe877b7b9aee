package dev.candor.importers.yunikorn;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.QueueDraft;
import dev.candor.importers.draft.Submitters;
import dev.candor.importers.draft.Translation;
import dev.candor.importers.source.Setting;
import dev.candor.model.config.Config;
import dev.candor.model.document.Document;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.document.Value;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Translates one partition of queues.yaml into a configuration. */
public final class YuniKornImport {
  private static final String EACH_TOP_QUEUE =
      "it binds in each top queue by itself, not across them";

  /** What a queue hands down to its leaves. */
  private record Terms(Submitters submitters, boolean fair, boolean preemptible) {}

  private final Setting partition;
  private final Units units;
  private final QueueDraft root = QueueDraft.root();
  private final Map<Setting, Duration> delays = new LinkedHashMap<>();

  private YuniKornImport(Setting partition) {
    this.partition = partition;
    this.units = Units.of(partition.peek());
  }

  /**
   * Reads queues.yaml, or a ConfigMap or Helm values that hold it.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static Translation translate(String text) {
    Setting outer = Setting.of(Document.parse(text));
    Setting file = outer.get("partitions").isPresent() ? outer : unwrap(outer);
    List<Setting> partitions = file.items("partitions");
    if (partitions.isEmpty()) {
      throw new InvalidInput(0, "queues.yaml lists no \"partitions\"");
    }
    Setting chosen =
        partitions.stream()
            .filter(each -> each.require("name").text().equalsIgnoreCase("default"))
            .findFirst()
            .orElse(partitions.getFirst());
    partitions.stream()
        .filter(other -> !other.equals(chosen))
        .forEach(
            other ->
                other.drop(
                    "a partition is a cluster of its own; import it from a file that holds only it"));
    Entries config = new YuniKornImport(chosen).config();
    return Translation.ofConfig(
        config,
        Stream.of(outer, file)
            .distinct()
            .flatMap(each -> each.notes(YuniKornImport::why).stream())
            .toList());
  }

  private static Setting unwrap(Setting outer) {
    Stream.of("apiVersion", "kind", "metadata")
        .forEach(key -> outer.get(key).ifPresent(Setting::take));
    Value inner =
        embedded(outer)
            .orElseThrow(
                () ->
                    new InvalidInput(
                        0,
                        "found neither \"partitions\" nor a key \"queues.yaml\" that holds them"))
            .take();
    // Empty lines in front make its lines count as those of the whole file.
    return Setting.of(Document.parse("\n".repeat(inner.line()) + inner.text()));
  }

  /** Older Helm charts have it under "configuration". */
  private static Optional<Setting> embedded(Setting setting) {
    if (setting.peek() instanceof Value.Mapping) {
      return setting.members().stream().flatMap(member -> embedded(member).stream()).findFirst();
    }
    return Optional.of(setting)
        .filter(
            text ->
                text.peek() instanceof Value.Scalar
                    && text.key().matches("queues\\.yaml|configuration"));
  }

  private Entries config() {
    List<Setting> tops = partition.items("queues");
    List<Setting> limits = new ArrayList<>(partition.items("limits"));
    Terms terms = new Terms(Submitters.NOBODY, false, true);
    Optional<Setting> mostJobs = Optional.empty();
    if (tops.size() == 1 && tops.getFirst().require("name").text().equalsIgnoreCase("root")) {
      Setting written = tops.getFirst();
      written.get("parent").ifPresent(Setting::take);
      terms = terms(written, terms);
      limits.addAll(written.items("limits"));
      mostJobs = written.get("maxapplications").filter(most -> most.count() > 0);
      tops = written.items("queues");
    }
    UserLimits everywhere = UserLimits.read(limits, units);
    if (tops.size() > 1) {
      mostJobs.ifPresent(limit -> limit.approximate(EACH_TOP_QUEUE));
    }
    int jobs = mostJobs.map(Setting::count).orElse(0);
    children(root, tops, terms, jobs);
    if (tops.isEmpty()) {
      partition.approximateDefault("queues", "there is one, default, which its users share fairly");
      QueueDraft only = root.add(partition, Config.DEFAULT_QUEUE);
      limit(only, UserLimits.NONE, jobs);
      leaf(partition, only, new Terms(terms.submitters(), true, terms.preemptible()));
    }
    partition
        .get("nodesortpolicy")
        .map(
            policy ->
                policy.peek() instanceof Value.Mapping ? policy.get("type").orElse(policy) : policy)
        .ifPresent(policy -> policy.acceptIf("binpacking"));
    Entries config = new Entries().putIfAny("preemption", preemption());
    everywhere.writeTo(config);
    config.put("queues", root.queues());
    List<Setting> rules = partition.items("placementrules");
    if (!rules.isEmpty() && !Placement.kind(rules.getFirst()).equals("provided")) {
      partition
          .require("placementrules")
          .approximate("a job that names a queue gets that one, before any rule is tried");
    }
    List<Entries> placement =
        rules.stream().flatMap(rule -> new Placement(root).translate(rule).stream()).toList();
    return placement.isEmpty() ? config : config.put("placement", placement);
  }

  /**
   * Candor has no root queue, so the limit on jobs of YuniKorn's comes down as the last argument.
   */
  private void children(QueueDraft parent, List<Setting> queues, Terms above, int jobs) {
    List<Resources> guarantees =
        queues.stream()
            .map(
                queue ->
                    queue.get("resources", "guaranteed").map(units::read).orElse(Resources.NONE))
            .toList();
    String measure =
        Stream.concat(
                Stream.of(Resources.CPU),
                guarantees.stream().flatMap(each -> each.names().stream()))
            .filter(name -> guarantees.stream().anyMatch(each -> each.get(name) > 0))
            .findFirst()
            .orElse(Resources.CPU);
    long least =
        guarantees.stream()
            .mapToLong(each -> each.get(measure))
            .filter(amount -> amount > 0)
            .min()
            .orElse(0);
    for (int i = 0; i < queues.size(); i++) {
      Setting queue = queues.get(i);
      QueueDraft draft = parent.add(queue.require("name"), queue.require("name").text());
      // YuniKorn serves the queue that is lowest against its guarantee, beyond it too.
      long promised = guarantees.get(i).get(measure);
      if (promised > least) {
        draft.weigh(BigDecimal.valueOf(promised / (double) least));
      }
      draft.keys().putIfAny("guarantee", Entries.of(guarantees.get(i)));
      // YuniKorn ignores a maximum that is 0 throughout.
      queue
          .get("resources", "max")
          .map(units::read)
          .filter(max -> !max.withoutZeros().isEmpty())
          .ifPresent(max -> draft.keys().put("max", Entries.of(max)));
      limit(
          draft,
          UserLimits.read(queue.items("limits"), units),
          queue.get("maxapplications").map(Setting::count).filter(most -> most > 0).orElse(jobs));
      queue(queue, draft, terms(queue, above));
    }
  }

  private static void limit(QueueDraft queue, UserLimits users, int jobs) {
    if (jobs > 0) {
      queue.keys().put("max_running_jobs", jobs);
    }
    users.writeTo(queue.keys());
  }

  private void queue(Setting queue, QueueDraft draft, Terms terms) {
    Optional<Setting> parent = queue.get("parent").filter(Setting::truth);
    children(draft, queue.items("queues"), terms, 0);
    if (draft.isLeaf()) {
      parent.ifPresent(
          flag ->
              flag.approximate(
                  "Candor makes no queues on demand; this is one leaf, which its users share fairly"));
      leaf(
          queue,
          draft,
          new Terms(terms.submitters(), terms.fair() || parent.isPresent(), terms.preemptible()));
    }
  }

  private static void leaf(Setting queue, QueueDraft draft, Terms terms) {
    draft.keys().put("order", terms.fair() ? "fair" : "fifo");
    if (!terms.preemptible()) {
      draft.keys().put("preemptible", false);
    }
    if (terms.submitters().equals(Submitters.NOBODY)) {
      queue.approximateDefault(
          "submitacl", "no user is admitted here, as in YuniKorn; list some under submitters");
    }
    terms.submitters().writeTo(draft);
  }

  private Terms terms(Setting queue, Terms above) {
    Submitters listed =
        queue.get("submitacl").map(above.submitters()::and).orElse(above.submitters());
    Submitters submitters = queue.get("adminacl").map(listed::andAdministrators).orElse(listed);
    queue.get("properties", "priority.offset").ifPresent(offset -> offset.acceptIf("0"));
    queue.get("properties", "priority.policy").ifPresent(policy -> policy.acceptIf("fence"));
    queue.get("properties", "application.sort.priority").ifPresent(use -> use.acceptIf("enabled"));
    queue
        .get("properties", "preemption.delay")
        .ifPresent(delay -> delays.put(delay, delay.take().duration()));
    return new Terms(
        submitters,
        queue
            .get("properties", "application.sort.policy")
            .map(YuniKornImport::isFair)
            .orElse(above.fair()),
        queue
            .get("properties", "preemption.policy")
            .map(YuniKornImport::isPreemptible)
            .orElse(above.preemptible()));
  }

  private static boolean isFair(Setting policy) {
    String order = policy.oneOf("fifo", "fair", "stateaware");
    if (order.equals("fair")) {
      policy.approximate("it is fair among users, and takes each user's jobs by age");
    } else if (order.equals("stateaware")) {
      policy.approximate("the order is fifo");
    }
    return order.equals("fair");
  }

  private static boolean isPreemptible(Setting policy) {
    String word = policy.oneOf("default", "fence", "disabled");
    if (word.equals("fence")) {
      policy.drop(
          "Candor has no fences; a queue takes its guarantee back from wherever it is lent");
    }
    return !word.equals("disabled");
  }

  private Entries preemption() {
    Entries preemption = new Entries();
    if (!partition.get("preemption", "enabled").map(Setting::truth).orElse(true)) {
      preemption.put("rules", List.of());
    }
    if (!delays.isEmpty()) {
      Duration shortest = Collections.min(delays.values());
      preemption.put("after", shortest);
      String how =
          "all queues have one delay, the shortest given: " + Durations.format(shortest.toMillis());
      delays.keySet().forEach(delay -> delay.approximate(how));
    }
    return preemption;
  }

  private static String why(String key) {
    return switch (key.toLowerCase(Locale.ROOT)) {
      case "childtemplate" -> "Candor makes no queues on demand";
      case "priority.offset", "priority.policy" ->
          "priority orders jobs only within a leaf; use weight and guarantee";
      case "nodesortpolicy", "type", "resourceweights" -> "Candor always packs";

      default -> Setting.NO_COUNTERPART;
    };
  }
}
