package dev.candor.simulator.replay;

import dev.candor.model.attempt.Termination;
import dev.candor.model.budget.Spending;
import dev.candor.model.config.Config;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Topology;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.PastUse;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Json;
import dev.candor.model.window.WindowRequest;
import dev.candor.simulator.scenario.Background;
import dev.candor.simulator.scenario.Change;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedJob;
import dev.candor.simulator.scenario.SimulatedTask;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes a scenario as YAML with its names hidden, one node, job or change to a line. */
final class ScenarioExport {
  private final Scenario scenario;
  private final Aliases aliases = new Aliases();
  private final ConfigExport configs;
  private final StringBuilder text = new StringBuilder();

  ScenarioExport(Scenario scenario) {
    this.scenario = scenario;
    this.configs = new ConfigExport(aliases, scenario.jobs(), scenario.background().attestations());
  }

  String text() {
    line("from", Entry.time(scenario.from()));
    line("until", Entry.time(scenario.until()));
    line("skip_refused", scenario.skipRefused());
    line("config", configs.of(scenario.config()));
    list("nodes", scenario.nodes(), this::node);
    Background background = scenario.background();
    list("past_use", background.pastUse(), this::pastUse);
    if (configs().anyMatch(Config::hasBudgets)) {
      line("origin", Instant.ofEpochMilli(background.origin()).toString());
      list("spent", background.spending(), this::spent);
    }
    list("jobs", scenario.jobs(), this::job);
    list("changes", scenario.changes(), this::change);
    return text.toString();
  }

  private void line(String key, Object value) {
    text.append(key).append(": ").append(Json.MAPPER.writeValueAsString(value)).append('\n');
  }

  private <T> void list(String key, List<T> items, Function<T, Entry> entry) {
    text.append(key).append(items.isEmpty() ? ": []\n" : ":\n");
    items.forEach(
        item ->
            text.append("  - ")
                .append(Json.MAPPER.writeValueAsString(entry.apply(item)))
                .append('\n'));
  }

  private Entry node(NodeSpec node) {
    return new Entry()
        .put("name", aliases.of("node", node.name()))
        .put("resources", aliases.resources(node.resources()))
        .put("labels", aliases.labels(node.labels()), Map.of())
        .put("containers", node.abilities().containerRuntime() != null, true);
  }

  private Stream<Config> configs() {
    return Stream.concat(
        Stream.of(scenario.config()),
        scenario.changes().stream()
            .flatMap(
                change ->
                    change.action() instanceof Change.Configure(Config config)
                        ? Stream.of(config)
                        : Stream.empty()));
  }

  private Entry spent(Spending spending) {
    Map<String, Object> seconds = new LinkedHashMap<>();
    spending
        .spent()
        .amounts()
        .forEach((name, amount) -> seconds.put(aliases.resource(name), amount));
    return new Entry()
        .put("queue", aliases.queue(spending.queue()))
        .put("user", spending.user().isEmpty() ? null : aliases.of("user", spending.user()))
        .put("per", spending.per())
        .put("seconds", seconds);
  }

  private Entry pastUse(PastUse use) {
    return new Entry()
        .put("queue", aliases.queue(use.queue()))
        .put("user", use.user().isEmpty() ? null : aliases.of("user", use.user()))
        .put("share", BigDecimal.valueOf(use.share()))
        .putTime("at", use.at());
  }

  private Entry job(SimulatedJob job) {
    JobSpec spec = job.spec();
    Entry entry =
        new Entry()
            .put("name", aliases.of("job", spec.name()))
            .putTime("at", job.at())
            .put("user", aliases.of("user", job.user()))
            .put("queue", spec.queue() == null ? null : aliases.queue(spec.queue()))
            .put("labels", aliases.labels(spec.labels()), Map.of());
    Dependency.asWritten(
            spec.after().stream()
                .map(other -> other.withJob(aliases.of("job", other.job())))
                .toList())
        .forEach(entry::put);
    Map<String, Object> usual = JobOptions.DEFAULT.asWritten();
    spec.options()
        .forOthers()
        .asWritten()
        .forEach((key, value) -> entry.put(key, value.equals(usual.get(key)) ? null : value));
    for (String key : List.of("avoid_nodes", "only_nodes")) {
      if (spec.options().asWritten().get(key) instanceof List<?> nodes) {
        entry.put(key, nodes.stream().map(node -> aliases.of("node", node.toString())).toList());
      }
    }
    Topology topology = spec.options().topology();
    if (topology != null) {
      entry.put(
          "topology",
          new Topology(aliases.of("label", topology.label()), topology.patience()).asWritten());
    }
    Instant notBefore = spec.options().notBefore();
    if (notBefore != null) {
      entry.putTime("not_before", Math.min(notBefore.toEpochMilli(), Durations.LONGEST.toMillis()));
    }
    if (spec.groups().size() == 1) {
      group(entry, spec.groups().getFirst());
    } else {
      // By place, since the kinds of pod in an open job may share a name.
      Map<String, Entry> groups = new LinkedHashMap<>();
      for (GroupSpec group : spec.groups()) {
        groups.put("group-" + (groups.size() + 1), group(new Entry(), group));
      }
      entry.put("groups", groups);
    }
    Map<Integer, Entry> tasks = new LinkedHashMap<>();
    job.tasks().forEach((number, task) -> tasks.put(number, task(task)));
    return entry
        .putTime("runs_for", job.runsFor())
        .put("stops_after", Duration.ofMillis(job.stopsAfter()), Duration.ZERO)
        .put("tasks", tasks, Map.of());
  }

  private Entry group(Entry entry, GroupSpec group) {
    Map<String, Object> resources = aliases.resources(group.resources());
    // Left out, it would mean one core.
    resources.putIfAbsent(Resources.CPU, 0);
    return entry
        .put("count", group.count(), 1)
        .put("resources", resources)
        .put("node_selector", aliases.labels(group.nodeSelector()), Map.of())
        .put("time_limit", group.timeLimit())
        .put("retries", group.retries(), 0)
        .put("image", group.image() == null ? null : aliases.of("image", group.image()));
  }

  private Entry task(SimulatedTask task) {
    return new Entry()
        .put("ended", task.ended())
        .put("failures", task.failures(), 0)
        .put("running", task.running() == null ? null : running(task.running()))
        .put("runs", task.runs().stream().map(ScenarioExport::run).toList(), List.of());
  }

  private Entry running(SimulatedTask.Running running) {
    return new Entry()
        .put("node", aliases.of("node", running.node()))
        .putTime("since", running.since())
        .put("holds", running.holds() == null ? null : aliases.resources(running.holds()))
        .put("devices", running.devices(), List.of());
  }

  private static Entry run(SimulatedTask.Run run) {
    return new Entry()
        .putTime("runs_for", run.runsFor())
        .put("ends", run.ends(), Termination.SUCCEEDED)
        .put("lingers", Duration.ofMillis(run.lingers()), Duration.ZERO)
        .put("checkpoints", run.checkpoints().stream().map(Entry::time).toList(), List.of());
  }

  /** A history has updates of nothing else. */
  private Entry terms(Change.Update update) {
    JobChange terms = update.terms();
    Entry entry =
        new Entry()
            .put("priority", terms.priority())
            .put("max_parallel", terms.maxParallel())
            .put("time_limit", terms.timeLimit());
    if (terms.group() == null) {
      return entry;
    }
    List<String> groups =
        scenario.jobs().stream()
            .map(SimulatedJob::spec)
            .filter(spec -> spec.name().equals(update.job()))
            .limit(1)
            .flatMap(spec -> spec.groups().stream())
            .map(GroupSpec::name)
            .toList();
    return entry.put("group", "group-" + (groups.indexOf(terms.group()) + 1));
  }

  /** Its reason is free text, and so is left out. */
  private Entry window(Change.AddWindow window) {
    WindowRequest request = window.request();
    return new Entry()
        .put("name", aliases.of("window", window.name()))
        .put("nodes", aliases.of("node", request.nodes()))
        .putTime("from", request.from() == null ? Scenario.NEVER : request.from().toEpochMilli())
        .put("for", request.length())
        .put("users", aliases.people(request.users()), List.of());
  }

  private Entry change(Change change) {
    Entry entry = new Entry().putTime("at", change.at());
    return switch (change.action()) {
      case Change.Cancel(String job) -> entry.put("cancel", aliases.of("job", job));
      case Change.CancelTasks(String job, TaskList tasks) ->
          entry.put("cancel", aliases.of("job", job)).put("tasks", tasks);
      case Change.Requeue(String job, TaskList tasks) ->
          entry.put("requeue", aliases.of("job", job)).put("tasks", tasks);
      case Change.Update update ->
          entry.put("update", aliases.of("job", update.job())).put("set", terms(update));
      case Change.Hold(String job) -> entry.put("hold", aliases.of("job", job));
      case Change.Release(String job) -> entry.put("release", aliases.of("job", job));
      case Change.NodeUp(NodeSpec node) -> entry.put("node_up", node(node));
      case Change.NodeDown(String node) -> entry.put("node_down", aliases.of("node", node));
      case Change.RemoveNode(String node) -> entry.put("remove_node", aliases.of("node", node));
      case Change.Drain drain ->
          entry.put("drain", aliases.of("node", drain.node())).put("deadline", drain.within());
      case Change.AddWindow window -> entry.put("window", window(window));
      case Change.RemoveWindow(String name) ->
          entry.put("remove_window", aliases.of("window", name));
      case Change.Configure(Config config) -> entry.put("config", configs.of(config));
    };
  }
}
