package dev.candor.importers.nomad;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.source.Setting;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One task, with what it takes from its group and its job. */
record NomadTask(Setting job, Setting group, Setting task, String jobName, boolean service) {
  private static final int MEGAHERTZ_PER_CORE = 2_500;
  private static final int USUAL_MEGAHERTZ = 100;
  private static final int USUAL_MEGABYTES = 300;
  private static final int MOST_RETRIES = 1_000;

  /** When it runs, in order. */
  enum Phase {
    PRESTART,
    MAIN,
    POSTSTOP
  }

  String name() {
    return group.items("Tasks").size() == 1 ? groupName() : groupName() + "-" + taskName();
  }

  String groupName() {
    return group.require("Name").text();
  }

  String taskName() {
    return task.require("Name").text();
  }

  int count() {
    return group.get("Count").map(Setting::count).orElse(1);
  }

  /** The job, the group and the task, of which the later win. */
  List<Setting> layers() {
    return List.of(job, group, task);
  }

  private boolean isSidecar() {
    return task.get("Lifecycle", "Sidecar").map(Setting::truth).orElse(false);
  }

  private String hook() {
    return task.get("Lifecycle", "Hook").map(Setting::text).orElse("").toLowerCase(Locale.ROOT);
  }

  /** Drops it if not. */
  boolean canRun() {
    if (!service && isSidecar()) {
      task.drop("nothing would stop this sidecar, so the job would never end");
      return false;
    }
    if (service && !isSidecar() && hook().matches("poststart|poststop")) {
      task.drop("a service restarts every task that ends, and never succeeds");
      return false;
    }
    return true;
  }

  Phase phase() {
    Phase phase =
        switch (isSidecar() ? "" : hook()) {
          case "prestart" -> Phase.PRESTART;
          case "poststop" -> Phase.POSTSTOP;
          default -> Phase.MAIN;
        };
    String how =
        switch (phase) {
          case PRESTART -> "it is a job of its own, which must succeed before the main one starts";
          case MAIN -> "it starts in no fixed order with the main tasks";
          case POSTSTOP -> "it is a job of its own, which runs once the main one has ended";
        };
    task.get("Lifecycle").ifPresent(lifecycle -> lifecycle.approximate(how));
    return phase;
  }

  /** Those of a group in a job file. */
  Entries keys() {
    NomadImport.acceptUnset(task, "User", "Leader", "ShutdownDelay", "KillSignal", "Kind");
    Entries keys = new Entries();
    if (count() > 1) {
      keys.put("count", count());
    }
    keys.put("resources", Entries.of(resources())).putIfAny("node_selector", selector());
    if (retries() > 0) {
      keys.put("retries", retries());
    }
    return keys.putAll(new TaskCommand(this).keys());
  }

  private Resources resources() {
    Map<String, Long> amounts = new TreeMap<>();
    task.get("Resources")
        .ifPresent(all -> NomadImport.acceptUnset(all, "IOPS", "DiskMB", "SecretsMB"));
    amounts.put(Resources.CPU, cpu());
    Optional<Setting> most = resource("MemoryMaxMB");
    most.ifPresent(
        max ->
            max.approximate("a task holds all the memory that it may use, so this is its request"));
    long usual = resource("MemoryMB").map(Setting::count).orElse(USUAL_MEGABYTES);
    amounts.put(Resources.MEMORY, Math.max(usual, most.map(Setting::count).orElse(0)) << 20);
    for (Setting device : task.get("Resources", "Devices").map(Setting::items).orElse(List.of())) {
      Setting name = device.require("Name");
      if (!name.text().matches("([^/]+/)?gpu(/.*)?")) {
        device.drop("offer it from agents with --resources, and ask for it under resources");
        continue;
      }
      if (name.text().contains("gpu/")) {
        name.approximate("any GPU will do; choose a model with node_selector: {gpu_model: ...}");
      }
      amounts.merge(
          Resources.GPU,
          device.get("Count").map(Setting::count).orElse(1) * Resources.WHOLE,
          Long::sum);
    }
    return Resources.of(amounts);
  }

  private long cpu() {
    Optional<Setting> megahertz = resource("CPU");
    Optional<Setting> cores = resource("Cores");
    if (cores.isPresent()) {
      cores
          .orElseThrow()
          .approximate("the task gets that share of the node, and is not pinned to cores");
      return cores.orElseThrow().count() * Resources.WHOLE;
    }
    String how = "a core counts as " + MEGAHERTZ_PER_CORE + " MHz";
    megahertz.ifPresentOrElse(
        given -> given.approximate(how),
        () ->
            task.approximateDefault(
                "Resources.CPU", "Nomad's default is " + USUAL_MEGAHERTZ + " MHz, and " + how));
    return Math.ceilDiv(
        megahertz.map(Setting::count).orElse(USUAL_MEGAHERTZ) * Resources.WHOLE,
        MEGAHERTZ_PER_CORE);
  }

  /** 0 means unset, and -1 no limit. */
  private Optional<Setting> resource(String key) {
    Optional<Setting> amount = task.get("Resources", key);
    amount.ifPresent(given -> given.acceptIf("0"));
    return amount.filter(given -> given.peek().integer(-1, Integer.MAX_VALUE) > 0);
  }

  private Entries selector() {
    Entries selector = new Entries();
    Setting pool = job.get("NodePool").orElse(null);
    if (pool != null && !pool.text().matches("default|all|")) {
      select(selector, pool, "node_pool", pool.text());
    }
    layers().stream()
        .flatMap(layer -> layer.items("Constraints").stream())
        .forEach(each -> constrain(selector, each));
    return selector;
  }

  private static void constrain(Entries selector, Setting constraint) {
    String left = constraint.get("LTarget").map(Setting::text).orElse("");
    String right = constraint.get("RTarget").map(Setting::text).orElse("");
    boolean equality = constraint.get("Operand").map(Setting::text).orElse("=").matches("==?|is|");
    Matcher label = Pattern.compile("\\$\\{(?:meta|node)\\.([\\w.-]+)}").matcher(left);
    if (!equality || right.contains("${")) {
      constraint.drop("a node_selector can only ask for a label with one fixed value");
    } else if (left.equals("${attr.kernel.name}")) {
      // Every agent runs on Linux.
      if (!right.equals("linux")) {
        selector.put("os", right);
      }
    } else if (left.equals("${attr.cpu.arch}")) {
      selector.put("arch", right);
    } else if (label.matches()) {
      select(selector, constraint, label.group(1), right);
    } else {
      constraint.drop("agents do not detect this; give them a label, and add a node_selector");
    }
  }

  private static void select(Entries selector, Setting source, String label, String value) {
    source.approximate("it needs agents that are started with --label " + label + "=" + value);
    selector.put(label, value);
  }

  /** The task's own value, or else its group's. */
  Optional<Setting> restart(String key) {
    Optional<Setting> shared = group.get("RestartPolicy", key);
    shared.ifPresent(Setting::take);
    return task.get("RestartPolicy", key).or(() -> shared);
  }

  private Optional<Setting> reschedule(String key) {
    return group.get("ReschedulePolicy", key).or(() -> job.get("Reschedule", key));
  }

  /** Nomad restarts a task in place, and then begins anew on another node. */
  int retries() {
    List<Setting> policies =
        Stream.of(
                task.get("RestartPolicy"),
                group.get("RestartPolicy"),
                group.get("ReschedulePolicy"),
                job.get("Reschedule"))
            .flatMap(Optional::stream)
            .toList();
    policies.forEach(policy -> NomadImport.acceptUnset(policy, "RenderTemplates"));
    long restarts = restart("Attempts").map(Setting::count).orElse(3);
    long moves = reschedule("Attempts").map(Setting::count).orElse(1);
    boolean delays =
        restart("Mode").filter(mode -> mode.text().equalsIgnoreCase("delay")).isPresent();
    boolean endless = reschedule("Unlimited").map(Setting::truth).orElse(false) || delays;
    if (service && phase() == Phase.MAIN) {
      policies.forEach(
          policy ->
              policy.approximate(
                  "a service's task always restarts, after a delay that doubles up to ten minutes"));
      return 0;
    }
    int retries =
        (int) Math.min(endless ? MOST_RETRIES : (restarts + 1) * (moves + 1) - 1, MOST_RETRIES);
    String how =
        "restarts and reschedules come to %s retries in all, on any node, after a delay that doubles"
            .formatted(retries);
    if (retries > 0 && policies.isEmpty()) {
      group.approximateDefault("RestartPolicy", "Nomad's default " + how);
    } else if (retries > 0) {
      policies.forEach(policy -> policy.approximate(how));
    }
    return retries;
  }
}
