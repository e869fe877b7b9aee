package dev.candor.importers.ducc;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Naming;
import dev.candor.importers.draft.QueueDraft;
import dev.candor.importers.draft.Translation;
import dev.candor.importers.source.Note;
import dev.candor.importers.source.Setting;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Translates ducc.classes, with its node and user files, into a configuration. */
public final class DuccImport {
  private static final String USERS_FILE = "ducc.users";
  private static final Pattern ALLOTMENT = Pattern.compile("(?i)max[-_]allotment(?:\\.(.+))?");
  private static final int USUAL_WEIGHT = 100;
  private static final int USUAL_PRIORITY = 10;

  /** How much heavier a class is for each step of priority by which it goes first. */
  private static final double PRIORITY_STEP = 100;

  private enum Policy {
    FAIR_SHARE,
    FIXED_SHARE,
    RESERVE
  }

  /**
   * A class that takes jobs.
   *
   * @param chain its own stanza, and then those that it derives from
   */
  private record JobClass(List<Setting> chain, QueueDraft queue) {
    /** What it overrides counts as used. */
    Optional<Setting> get(String key) {
      List<Setting> found = chain.stream().flatMap(stanza -> stanza.get(key).stream()).toList();
      found.forEach(Setting::take);
      return found.stream().findFirst();
    }

    Policy policy() {
      Setting policy =
          get("policy").orElseThrow(() -> chain.getFirst().invalid("\"policy\" is missing"));
      return Policy.valueOf(policy.oneOf("FAIR_SHARE", "FIXED_SHARE", "RESERVE"));
    }

    boolean isFair() {
      return policy() == Policy.FAIR_SHARE;
    }

    int priority() {
      return get("priority").map(Setting::count).orElse(USUAL_PRIORITY);
    }

    int weight() {
      return get("weight").map(Setting::count).orElse(USUAL_WEIGHT);
    }
  }

  private final QueueDraft root = QueueDraft.root();
  private final Map<String, JobClass> classes = new LinkedHashMap<>();

  private DuccImport(Setting file) {
    Map<String, Setting> stanzas = Stanzas.named("Class", file);
    stanzas.forEach(
        (name, stanza) -> {
          List<Setting> chain = Stanzas.chain(stanza, Stanzas.BASE, stanzas);
          if (!stanza.get("abstract").map(Setting::truth).orElse(false)) {
            classes.put(name, new JobClass(chain, root.add(stanza, name)));
          }
        });
    if (classes.isEmpty()) {
      throw new InvalidInput(0, "no Class is defined that is not abstract");
    }
  }

  /**
   * Reads the file's text.
   *
   * @param beside gives the text of a file in the same folder, if it is there
   * @throws InvalidInput with the line and the cause
   */
  public static Translation translate(String text, Function<String, Optional<String>> beside) {
    Setting file = Setting.of(Stanzas.parse(text));
    NodePools pools = new NodePools(file, beside);
    DuccImport ducc = new DuccImport(file);
    ducc.weigh();
    ducc.classes.values().forEach(each -> terms(each, pools));
    Map<JobClass, Entries> allotments = new LinkedHashMap<>();
    ducc.allot(file, allotments);
    List<Note> userNotes = new ArrayList<>();
    try {
      Setting users = Setting.of(USERS_FILE, Stanzas.parse(beside.apply(USERS_FILE).orElse("")));
      ducc.allot(users, allotments);
      userNotes.addAll(users.notes(DuccImport::why));
    } catch (InvalidInput fault) {
      throw new InvalidInput(0, fault.in(USERS_FILE));
    }
    allotments.forEach((each, users) -> each.queue().keys().put("users", users));
    Entries config =
        new Entries()
            .put("preemption", new Entries().put("rules", List.of("fair_share", "defragmentation")))
            .putIfAny("pools", pools.pools())
            .put("queues", ducc.root.queues());
    ducc.defaultQueue()
        .ifPresent(path -> config.put("placement", List.of(new Entries().put("queue", path))));
    return Translation.ofConfig(
        config, Stream.concat(file.notes(DuccImport::why).stream(), userNotes.stream()).toList());
  }

  /** DUCC serves low numbers first. The last of the fair-share classes keep their own weights. */
  private void weigh() {
    List<Integer> priorities =
        classes.values().stream().map(JobClass::priority).distinct().sorted().toList();
    List<JobClass> fair = classes.values().stream().filter(JobClass::isFair).toList();
    int base = fair.stream().mapToInt(JobClass::priority).max().orElse(priorities.getLast());
    int heaviest = fair.stream().mapToInt(JobClass::weight).max().orElse(USUAL_WEIGHT);
    for (JobClass each : classes.values()) {
      int steps = Math.clamp(priorities.indexOf(base) - priorities.indexOf(each.priority()), -4, 4);
      each.queue()
          .weigh(
              BigDecimal.valueOf(
                  (each.isFair() ? each.weight() : heaviest) * Math.pow(PRIORITY_STEP, steps)));
      if (steps != 0) {
        each.get("priority")
            .orElse(each.chain().getFirst())
            .approximate(
                "queues have no priority; each step by which a class goes first makes its weight 100 times as large, up to 1000000");
      }
    }
  }

  private static void terms(JobClass each, NodePools pools) {
    Entries keys = each.queue().keys();
    pools.bind(each.queue(), each.get("nodepool"));
    if (!each.isFair()) {
      keys.put("preemptible", false);
    }
    if (each.policy() == Policy.RESERVE) {
      keys.put("whole_nodes", true);
    }
    each.get("users")
        .ifPresent(
            users ->
                keys.put(
                    "submitters",
                    Naming.users(
                        users,
                        Arrays.stream(users.text().split("[, ]+"))
                            .filter(name -> !name.isEmpty())
                            .toList())));
  }

  private void allot(Setting file, Map<JobClass, Entries> allotments) {
    Stanzas.named("User", file)
        .forEach(
            (user, stanza) -> {
              for (String name : Naming.users(stanza, List.of(user))) {
                for (Setting setting : stanza.members()) {
                  for (JobClass each : boundBy(setting)) {
                    allotments
                        .computeIfAbsent(each, _ -> new Entries())
                        .put(name, new Entries().put("max", gigabytes(setting)));
                  }
                }
              }
            });
  }

  /** The classes in which this setting of a user limits memory. */
  private List<JobClass> boundBy(Setting setting) {
    Matcher key = ALLOTMENT.matcher(setting.key());
    if (!key.matches()) {
      return List.of();
    }
    List<JobClass> bound =
        key.group(1) == null
            ? classes.values().stream().filter(each -> !each.isFair()).toList()
            : Optional.ofNullable(classes.get(key.group(1))).stream().toList();
    if (bound.isEmpty()) {
      setting.drop("there is no class that it applies to");
    } else if (bound.size() > 1) {
      setting.approximate(
          "it binds in each class that cannot be preempted by itself, not across them");
    } else if (key.group(1) != null) {
      setting.approximate("read as GiB of memory in that class");
    }
    return bound;
  }

  static Entries gigabytes(Setting size) {
    return new Entries()
        .putAmount(
            Resources.MEMORY,
            size.take()
                .as(
                    text ->
                        Quantities.parse(
                            Resources.MEMORY, text.matches("[\\d.]+") ? text + "Gi" : text)));
  }

  /** That for jobs. DUCC has another for reservations. */
  private Optional<String> defaultQueue() {
    List<JobClass> marked =
        classes.values().stream()
            .filter(
                each -> each.chain().getFirst().get("default").map(Setting::truth).orElse(false))
            .sorted(Comparator.comparing(each -> !each.isFair()))
            .toList();
    marked.stream()
        .skip(1)
        .forEach(
            each ->
                each.chain()
                    .getFirst()
                    .require("default")
                    .drop("there is one default queue; name this one with --queue"));
    return marked.stream().findFirst().map(each -> each.queue().path());
  }

  private static String why(String key) {
    return switch (key.toLowerCase(Locale.ROOT)) {
      case "cap", "max-processes", "max-machines" ->
          "a queue does not limit the size of one job; use user_max, or the job's max_parallel";
      case "initialization-cap", "expand-by-doubling", "use-prediction", "prediction-fudge" ->
          "a job starts as many tasks as fit, up to its max_parallel";
      case "debug" -> "a job that is being debugged names its queue like any other";
      case "domain" -> "a node has the name that its agent gives";
      default -> Setting.NO_COUNTERPART;
    };
  }
}
