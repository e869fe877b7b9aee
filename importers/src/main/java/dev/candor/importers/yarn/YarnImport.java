package dev.candor.importers.yarn;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Naming;
import dev.candor.importers.draft.Submitters;
import dev.candor.importers.draft.Translation;
import dev.candor.importers.source.Setting;
import dev.candor.model.document.Value;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Translates capacity-scheduler.xml into a configuration. */
public final class YarnImport {
  private static final String MONITOR = "yarn.resourcemanager.scheduler.monitor.enable";
  private static final String PREEMPTION = "yarn.resourcemanager.monitor.capacity.preemption.";
  private static final Pattern USER_APPLICATIONS =
      Pattern.compile("user\\.(.+)\\.max-parallel-apps");

  /** What a queue hands down to its leaves. Candor's own inheritance has other rules. */
  private record Terms(Submitters submitters, boolean stopped, boolean preemptible) {}

  private final Setting file;
  private final YarnQueue root;

  private YarnImport(Setting file) {
    this.file = file;
    this.root = YarnQueue.tree(file);
  }

  /**
   * Reads the file's text.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static Translation translate(String text) {
    return new YarnImport(Setting.of(HadoopXml.parse(text))).translate();
  }

  private Translation translate() {
    Labels labels = new Labels(root);
    Shares.write(root, labels);
    boolean open = root.get("acl_submit_applications").isEmpty();
    terms(root, new Terms(open ? Submitters.EVERYONE : Submitters.NOBODY, false, true));
    boolean limited =
        root.get("acl_submit_applications")
            .filter(list -> !list.peek().text().contains("*"))
            .isPresent();
    if (limited && root.get("acl_administer_queue").isEmpty()) {
      file.approximateDefault(
          "root.acl_administer_queue",
          "YARN's default of * let everyone submit anywhere; here the submit lists hold");
    }
    limitApplications();
    noteDefaults();
    Entries config =
        new Entries()
            .put("preemption", new Entries().put("rules", preemptionRules()))
            .putIfAny("pools", labels.write(root))
            .putAll(userLimits())
            .put("queues", root.draft().queues());
    file.exactly("queue-mappings")
        .map(list -> Mappings.of(list, root.draft()))
        .filter(rules -> !rules.isEmpty())
        .ifPresent(rules -> config.put("placement", rules));
    Set<String> paths = root.subtree().map(YarnQueue::path).collect(Collectors.toSet());
    return Translation.ofConfig(config, file.notes(key -> why(key, paths)));
  }

  private void terms(YarnQueue queue, Terms above) {
    Submitters listed =
        queue
            .get("acl_submit_applications")
            .map(above.submitters()::and)
            .orElse(above.submitters());
    Terms terms =
        new Terms(
            queue.get("acl_administer_queue").map(listed::andAdministrators).orElse(listed),
            queue
                    .get("state")
                    .map(state -> state.oneOf("running", "stopped").equals("stopped"))
                    .orElse(false)
                || above.stopped(),
            queue.get("disable_preemption").map(off -> !off.truth()).orElse(above.preemptible()));
    queue.children().forEach(child -> terms(child, terms));
    if (queue.isLeaf()) {
      order(queue);
      if (!terms.preemptible()) {
        queue.draft().keys().put("preemptible", false);
      }
      (terms.stopped() ? terms.submitters().closed() : terms.submitters()).writeTo(queue.draft());
    } else {
      queue.get("ordering-policy").ifPresent(policy -> policy.acceptIf("utilization"));
    }
    for (Setting creation : queue.creationSwitches()) {
      if (queue.isLeaf()) {
        creation.approximate(
            "Candor makes no queues on demand; this is one leaf, which its users share fairly");
      } else {
        creation.drop("Candor makes no queues on demand");
      }
    }
  }

  private void order(YarnQueue leaf) {
    boolean fair = !leaf.creationSwitches().isEmpty();
    Setting policy = leaf.get("ordering-policy").orElse(null);
    if (policy != null && policy.text().equalsIgnoreCase("fair")) {
      policy.approximate("it is fair among users, and takes each user's jobs by age");
      fair = true;
    } else if (policy != null && !policy.text().equalsIgnoreCase("fifo")) {
      policy.drop("a leaf's order is fifo or fair");
    }
    Setting least =
        leaf.get("minimum-user-limit-percent")
            .or(() -> file.exactly("minimum-user-limit-percent"))
            .orElse(null);
    if (least != null && !least.text().matches("100(\\.0*)?")) {
      least.approximate("all users who wait get even shares, however many they are");
      fair = true;
    }
    leaf.draft().keys().put("order", fair ? "fair" : "fifo");
  }

  private void limitApplications() {
    for (YarnQueue queue : root.subtree().skip(1).toList()) {
      Entries keys = queue.draft().keys();
      queue
          .get("max-parallel-apps")
          .or(() -> file.exactly("max-parallel-apps"))
          .ifPresent(most -> keys.put("max_running_jobs", most.count()));
      lifetime(queue, "default-application-lifetime")
          .ifPresent(time -> keys.put("default_time_limit", time));
      lifetime(queue, "maximum-application-lifetime")
          .ifPresent(time -> keys.put("max_time_limit", time));
    }
  }

  private Entries userLimits() {
    Entries limits = new Entries();
    Entries users = new Entries();
    file.exactly("user.max-parallel-apps")
        .ifPresent(most -> limits.put("user_max_running_jobs", most.count()));
    for (Setting setting : file.members()) {
      Matcher user = USER_APPLICATIONS.matcher(setting.key());
      if (user.matches() && setting.peek() instanceof Value.Scalar) {
        Naming.users(setting, List.of(user.group(1)))
            .forEach(
                name -> users.put(name, new Entries().put("max_running_jobs", setting.count())));
      }
    }
    return limits.putIfAny("users", users);
  }

  private static Optional<Duration> lifetime(YarnQueue queue, String key) {
    Setting setting = queue.get(key).orElse(null);
    int seconds = setting == null ? 0 : setting.take().integer(-1, Integer.MAX_VALUE);
    if (setting == null || seconds <= 0) {
      return Optional.empty();
    }
    setting.approximate("a time limit counts from each attempt's start, not from submission");
    return Optional.of(Duration.ofSeconds(seconds));
  }

  private List<String> preemptionRules() {
    Optional<Setting> monitor = file.exactly(MONITOR);
    boolean exempts = root.subtree().anyMatch(queue -> queue.get("disable_preemption").isPresent());
    if (monitor.isEmpty()) {
      file.approximateDefault(
          MONITOR,
          exempts
              ? "it belongs in yarn-site.xml; preemption is taken to be on, since queues set disable_preemption"
              : "it belongs in yarn-site.xml; preemption is taken to be off, as by default. To turn it on, write rules: [guarantee]");
    }
    if (!monitor.map(Setting::truth).orElse(exempts)
        || file.exactly(PREEMPTION + "observe_only").map(Setting::truth).orElse(false)) {
      return List.of();
    }
    Optional<Setting> inside =
        file.exactly(PREEMPTION + "intra-queue-preemption.enabled").filter(Setting::truth);
    inside.ifPresent(
        on ->
            on.approximate(
                "a job preempts those of lower priority in its leaf, but not for a user's share"));
    return inside.isPresent() ? List.of("guarantee", "priority") : List.of("guarantee");
  }

  private void noteDefaults() {
    String how = "YARN counted only memory; these percentages hold for every resource";
    file.exactly("resource-calculator")
        .ifPresentOrElse(
            calculator -> {
              if (!calculator.text().endsWith("DominantResourceCalculator")) {
                calculator.approximate(how);
              }
            },
            () -> file.approximateDefault("resource-calculator", how));
    file.exactly("queue-mappings-override.enable").ifPresent(off -> off.acceptIf("false"));
    file.exactly("legacy-queue-mode.enabled").ifPresent(mode -> mode.acceptIf("true", "false"));
  }

  private static String why(String key, Set<String> paths) {
    String last = key.substring(key.lastIndexOf('.') + 1);
    if (key.startsWith("<")) {
      return "only the <property> elements of this one file are read";
    }
    if (key.contains("-template.") || key.contains(".auto-queue-creation-v2.")) {
      return "Candor makes no queues on demand";
    }
    String owner = key.replaceFirst("\\.accessible-node-labels\\..*|\\.[^.]*$", "");
    if (key.startsWith("root.")
        && !paths.contains(owner)
        && last.matches(".*capacity|queues|state|acl_.*|accessible-node-labels")) {
      return "no list of queues names " + owner + ", so YARN ignores it too";
    }
    return switch (last) {
      case "maximum-am-resource-percent" -> "Candor has no application masters";
      case "maximum-applications" -> "Candor does not limit how many jobs wait";
      case "node-locality-delay", "rack-locality-additional-delay" ->
          "Candor knows nothing of where data lies";
      case "user-limit-factor", "minimum-user-limit-percent" ->
          "it has an effect only on a leaf, in YARN too";
      case "ordering-policy" -> "sibling queues go by guarantee, and then by share";
      case "priority" -> "queues have no priority; use weight and guarantee";
      case "default-application-priority" -> "each job gives its own priority";
      case "mapping-rule-json", "mapping-rule-json-file" ->
          "only queue-mappings is read; write these as placement rules";
      default -> Setting.NO_COUNTERPART;
    };
  }
}
