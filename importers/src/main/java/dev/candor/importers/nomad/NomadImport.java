package dev.candor.importers.nomad;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Naming;
import dev.candor.importers.draft.Translation;
import dev.candor.importers.source.Setting;
import dev.candor.model.document.Document;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Translates a job in JSON into a job file. Each task of a group becomes a group. */
public final class NomadImport {
  private static final int USUAL_PRIORITY = 50;

  /** What a server adds to a job that it has stored. */
  private static final List<String> RECORDS =
      List.of(
          "Status",
          "StatusDescription",
          "Stable",
          "Version",
          "SubmitTime",
          "CreateIndex",
          "ModifyIndex",
          "JobModifyIndex");

  private final Setting job;
  private final String name;
  private final boolean service;

  private NomadImport(Setting job) {
    this.job = job;
    Optional<String> id = job.get("ID").map(Setting::text);
    this.name =
        job.get("Name")
            .map(Setting::text)
            .filter(text -> !text.isEmpty())
            .or(() -> id)
            .orElse("job");
    Setting type = job.get("Type").filter(given -> !given.text().isEmpty()).orElse(null);
    if (type != null && type.oneOf("batch", "service", "system", "sysbatch").startsWith("sys")) {
      throw type.invalid(
          Words.quote(type.text())
              + " cannot be imported; Candor has batch jobs and services, but none that run once on every node");
    }
    this.service = type == null || !type.text().equalsIgnoreCase("batch");
  }

  /**
   * Reads what {@code nomad job run -output} or {@code nomad job inspect} prints.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static Translation translate(String text) {
    if (text.isBlank()) {
      throw new InvalidInput(
          0, "it is empty; if it came from 'nomad job run -output', that has failed");
    }
    if (!text.stripLeading().startsWith("{")) {
      throw new InvalidInput(
          0,
          "this is not JSON; pass HCL through 'nomad job run -output FILE', and import what that prints");
    }
    Setting file = Setting.of(Document.parse(text));
    Entries jobs = new NomadImport(file.get("Job").orElse(file)).jobs();
    return Translation.ofJobs(jobs, file.notes(NomadImport::why));
  }

  /** Tasks that run before or after the main ones become jobs that do. */
  private Entries jobs() {
    Map<NomadTask.Phase, List<NomadTask>> phases = new TreeMap<>();
    for (Setting group : job.items("TaskGroups")) {
      tasks(group)
          .forEach(task -> phases.computeIfAbsent(task.phase(), _ -> new ArrayList<>()).add(task));
    }
    if (!phases.containsKey(NomadTask.Phase.MAIN)) {
      throw job.invalid("\"TaskGroups\" holds no task to run");
    }
    RECORDS.forEach(key -> job.get(key).ifPresent(Setting::take));
    acceptUnset(
        job,
        "AllAtOnce",
        "Dispatched",
        "Stop",
        "ParentID",
        "DispatchIdempotencyToken",
        "ConsulNamespace",
        "VaultNamespace",
        "NomadTokenID");
    job.get("Region").ifPresent(region -> region.acceptIf("global", ""));
    if (job.items("Datacenters").size() == 1) {
      job.items("Datacenters").getFirst().acceptIf("*");
    }
    List<Entries> jobs = new ArrayList<>();
    String before = null;
    for (Map.Entry<NomadTask.Phase, List<NomadTask>> phase : phases.entrySet()) {
      boolean main = phase.getKey() == NomadTask.Phase.MAIN;
      String title = main ? name : name + "-" + phase.getKey().name().toLowerCase(Locale.ROOT);
      Entries one = new Entries().put("name", title);
      if (before != null) {
        one.put(main ? "after" : "after_any", List.of(before));
      }
      jobs.add(one.putAll(terms(phase.getValue(), main)).putAll(groups(phase.getValue())));
      before = title;
    }
    return jobs.size() == 1 ? jobs.getFirst() : new Entries().put("jobs", jobs);
  }

  private List<NomadTask> tasks(Setting group) {
    if (group.get("Count").map(Setting::count).orElse(1) == 0) {
      group.drop("its count is 0");
      return List.of();
    }
    List<NomadTask> tasks =
        group.items("Tasks").stream()
            .map(task -> new NomadTask(job, group, task, name, service))
            .filter(NomadTask::canRun)
            .toList();
    if (tasks.size() > 1) {
      group.approximate("its tasks are placed one by one, and share neither a node nor a folder");
    }
    return tasks;
  }

  /** What Nomad sets for each task and Candor for the whole job. */
  private Entries terms(List<NomadTask> tasks, boolean main) {
    // Nomad gives a task a folder of its own, and nothing of the shell that submitted it.
    Entries terms = new Entries().put("scratch", true).put("inherit_env", false);
    Setting namespace = job.get("Namespace").orElse(null);
    if (namespace != null && !namespace.text().matches("default|")) {
      namespace.approximate("it is taken for the name of a queue");
      terms.put("queue", namespace.text());
    }
    if (service && main) {
      terms.put("service", true);
    }
    int priority = job.get("Priority").map(Setting::count).orElse(USUAL_PRIORITY);
    if (priority != USUAL_PRIORITY && priority > 0) {
      job.require("Priority")
          .approximate("Nomad's usual 50 is Candor's 0, and it orders jobs only within a queue");
      terms.put("priority", priority - USUAL_PRIORITY);
    }
    terms.put(
        "grace", longest(tasks, task -> task.task().get("KillTimeout"), Duration.ofSeconds(5)));
    if (service || tasks.stream().anyMatch(task -> task.retries() > 0)) {
      terms.put(
          "retry_delay", longest(tasks, task -> task.restart("Delay"), Duration.ofSeconds(15)));
    }
    for (NomadTask task : tasks) {
      task.group()
          .get("Disconnect", "StopOnClientAfter")
          .or(() -> task.group().get("StopAfterClientDisconnect"))
          .filter(after -> !duration(after).isZero())
          .ifPresent(
              after -> {
                after.approximate(
                    "all of the job's tasks stop on a node that is cut off, shortly before node_timeout");
                terms.put("on_disconnect", "stop");
              });
    }
    return terms;
  }

  private static Duration longest(
      List<NomadTask> tasks, Function<NomadTask, Optional<Setting>> setting, Duration usual) {
    List<Duration> times =
        tasks.stream()
            .map(task -> setting.apply(task).map(NomadImport::duration).orElse(usual))
            .toList();
    Duration longest = Collections.max(times);
    tasks.stream()
        .flatMap(task -> setting.apply(task).stream())
        .filter(given -> !duration(given).equals(longest))
        .forEach(
            given ->
                given.approximate(
                    "a job has one for all its tasks, the longest: "
                        + Durations.format(longest.toMillis())));
    return longest;
  }

  /** JSON has nanoseconds. */
  private static Duration duration(Setting time) {
    return time.text().matches("\\d{1,18}")
        ? Duration.ofNanos(Long.parseLong(time.text()))
        : time.take().duration();
  }

  private static Entries groups(List<NomadTask> tasks) {
    if (tasks.size() == 1) {
      return tasks.getFirst().keys();
    }
    Entries groups = new Entries();
    Set<String> names = new HashSet<>();
    for (NomadTask task : tasks) {
      String word = Naming.word(task.task(), task.name());
      if (!names.add(word)) {
        throw task.task().invalid("two tasks would be named " + Words.quote(word));
      }
      groups.put(word, task.keys());
    }
    return new Entries().put("groups", groups);
  }

  /** Nomad prints these keys even when nobody set them. */
  static void acceptUnset(Setting owner, String... keys) {
    Arrays.stream(keys)
        .flatMap(key -> owner.get(key).stream())
        .forEach(each -> each.acceptIf("", "0", "false"));
  }

  private static String why(String key) {
    return switch (key) {
      case "Datacenters" -> "any node will do; to choose, label the agents and add a node_selector";
      case "Periodic" -> "the job runs once; submit it from cron or a systemd timer";
      case "ParameterizedJob", "DispatchPayload" ->
          "the job runs when it is submitted, with the values in env";
      case "Services", "Networks", "Consul", "port_map", "ports" ->
          "tasks use the node's network; Candor hands out no ports and registers no services";
      case "Artifacts" -> "Candor fetches no files";
      case "Update", "Migrate" ->
          "Candor has no rolling updates; cancel the job and submit it again";
      case "User" -> "a task runs as its submitter";
      case "Affinities", "Spreads" -> "Candor always packs";
      case "LogConfig" -> "the agent's --max-output bounds every task's output";
      default -> Setting.NO_COUNTERPART;
    };
  }
}
