package dev.candor.simulator.scenario;

import dev.candor.model.config.ConfigReader;
import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobReader;
import dev.candor.model.job.JobSpec;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import dev.candor.model.window.WindowRequest;
import dev.candor.scheduler.jobs.Lifecycle;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a scenario from YAML or JSON. */
public final class ScenarioFile {
  public static final int MAX_BYTES = 64 << 20;
  public static final int MAX_NODES = 100_000;

  private static final List<String> JOB_KEYS =
      Stream.concat(
              JobReader.KEYS.stream(),
              Stream.of(
                  "at",
                  "user",
                  "runs_for",
                  "exit_code",
                  "stops_after",
                  "checkpoint_every",
                  "tasks"))
          .toList();
  private static final List<String> ACTIONS =
      List.of(
          "cancel",
          "requeue",
          "update",
          "hold",
          "release",
          "node_down",
          "node_up",
          "drain",
          "remove_node",
          "window",
          "remove_window",
          "config");
  private static final List<String> WINDOW_KEYS =
      Stream.concat(Stream.of("name"), WindowRequest.KEYS.stream()).toList();
  private static final List<String> CHANGE_KEYS =
      Stream.concat(Stream.of("at", "deadline", "tasks", "set"), ACTIONS.stream()).toList();

  private final Map<String, WindowRequest> windows = new HashMap<>();
  private final Map<String, NodeSpec> nodes = new LinkedHashMap<>();
  private final Map<String, SimulatedJob> jobs = new LinkedHashMap<>();

  private ScenarioFile() {}

  /**
   * Reads and checks a scenario.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static Scenario parse(String text) {
    // "expect" is for whoever checks the run.
    return new ScenarioFile()
        .read(
            new Fields(
                Document.parse(text, Long.MAX_VALUE),
                List.of(
                    "config",
                    "nodes",
                    "jobs",
                    "changes",
                    "from",
                    "until",
                    "origin",
                    "past_use",
                    "spent",
                    "skip_refused",
                    "expect")));
  }

  private Scenario read(Fields root) {
    long until = millis(root, "until", Scenario.NEVER);
    long from = millis(root, "from", 0);
    if (from > until) {
      throw root.place("from").invalid("is later than \"until\"");
    }
    root.require("nodes").items().forEach(this::addNodes);
    List<NodeSpec> first = List.copyOf(nodes.values());
    root.require("jobs").items().forEach(job -> addJob(job, from, until));
    return new Scenario(
        ConfigReader.read(root.get("config").orElse(new Value.Empty("config", 0))),
        first,
        Arrivals.inOrder(jobs),
        // Sorted before they are read, since one may add or remove the node of the next.
        root.items("changes").stream()
            .sorted(
                Comparator.comparing(
                    change -> new Fields(change, CHANGE_KEYS).require("at").duration()))
            .map(this::change)
            .toList(),
        until,
        0,
        from,
        Background.read(root, from),
        root.get("skip_refused").map(Value::truth).orElse(false));
  }

  static long millis(Fields fields, String key, long otherwise) {
    return fields.get(key).map(value -> value.duration().toMillis()).orElse(otherwise);
  }

  private void addNodes(Value value) {
    Fields node = new Fields(value, List.of("name", "count", "resources", "labels", "containers"));
    String name = node.require("name").as(Names::dotted);
    List<String> names =
        node.get("count")
            .map(
                count ->
                    IntStream.range(0, count.integer(0, MAX_NODES))
                        .mapToObj(index -> name + "-" + index)
                        .toList())
            .orElse(List.of(name));
    for (String each : names) {
      if (nodes.put(each, node(node, each)) != null) {
        throw node.place("name").invalid("another node is named " + Words.quote(each));
      }
    }
    if (nodes.size() > MAX_NODES) {
      throw value.invalid("more than the limit of " + MAX_NODES + " nodes");
    }
  }

  private static NodeSpec node(Fields node, String name) {
    Resources resources = node.require("resources").resources();
    SortedMap<String, String> labels =
        node.get("labels").map(Value::labels).orElseGet(TreeMap::new);
    boolean containers = node.get("containers").map(Value::truth).orElse(true);
    return node.require("name").as(_ -> SimulatedNodes.of(name, resources, labels, containers));
  }

  private void addJob(Value value, long from, long until) {
    Fields job = new Fields(value, JOB_KEYS);
    JobSpec read = JobReader.read(job, JobReader.Setting.SIMULATED);
    JobSpec spec =
        job.get("name").isPresent()
            ? read
            : read.withNameAndAfter("job-" + (jobs.size() + 1), read.after());
    long runsFor = millis(job, "runs_for", Scenario.NEVER);
    boolean everEnds =
        runsFor != Scenario.NEVER
            || job.get("tasks").isPresent()
            || spec.groups().stream().anyMatch(group -> group.timeLimit() != null);
    if (Lifecycle.of(spec).isEndless() && everEnds && until == Scenario.NEVER) {
      throw job.place("service")
          .invalid("it would restart for ever; give the scenario an \"until\"");
    }
    long at = millis(job, "at", 0);
    SimulatedJob simulated =
        new SimulatedJob(
            value.line(),
            at,
            job.get("user").map(user -> user.as(Names::dotted)).orElse("user"),
            spec,
            runsFor,
            job.get("exit_code").map(code -> code.integer(0, 255)).orElse(0),
            millis(job, "stops_after", 0),
            job.get("checkpoint_every")
                .map(every -> every.positiveDuration().toMillis())
                .orElse(Scenario.NEVER),
            new TaskReader(spec, at, from, node -> named(node, nodes, "node").name()).read(job));
    if (jobs.put(spec.name(), simulated) != null) {
      throw job.place("name").invalid("another job is named " + Words.quote(spec.name()));
    }
  }

  private Change change(Value value) {
    Fields change = new Fields(value, CHANGE_KEYS);
    long at = change.require("at").duration().toMillis();
    List<String> given = ACTIONS.stream().filter(action -> change.get(action).isPresent()).toList();
    if (given.size() != 1) {
      throw value.invalid("a change has \"at\" and exactly one of " + Words.list(ACTIONS));
    }
    Value target = change.require(given.getFirst());
    Optional<Value> deadline = change.get("deadline");
    if (deadline.isPresent() && !given.contains("drain")) {
      throw deadline.get().invalid("only a drain can have a deadline");
    }
    Optional<TaskList> tasks = change.get("tasks").map(list -> list.as(TaskList::parseRanges));
    if (tasks.isPresent() && !given.contains("cancel") && !given.contains("requeue")) {
      throw change.place("tasks").invalid("only a cancel or a requeue can name tasks");
    }
    if (change.get("set").isPresent() && !given.contains("update")) {
      throw change.place("set").invalid("only an update can have this key");
    }
    Change.Action action =
        switch (given.getFirst()) {
          case "cancel" ->
              tasks.isEmpty()
                  ? new Change.Cancel(arrived(target, at))
                  : new Change.CancelTasks(arrived(target, at), tasks.get());
          case "requeue" -> new Change.Requeue(arrived(target, at), tasks.orElse(null));
          case "update" ->
              new Change.Update(arrived(target, at), JobChange.read(change.require("set")));
          case "hold" -> new Change.Hold(arrived(target, at));
          case "release" -> new Change.Release(arrived(target, at));
          case "node_down" -> new Change.NodeDown(named(target, nodes, "node").name());
          case "node_up" -> new Change.NodeUp(comingUp(target));
          case "drain" ->
              new Change.Drain(
                  named(target, nodes, "node").name(), deadline.map(Value::duration).orElse(null));
          case "remove_node" -> {
            nodes.remove(named(target, nodes, "node").name());
            yield new Change.RemoveNode(target.text());
          }
          case "window" -> window(new Fields(target, WINDOW_KEYS));
          case "remove_window" -> {
            named(target, windows, "window");
            yield new Change.RemoveWindow(target.text());
          }
          default -> new Change.Configure(ConfigReader.read(target));
        };
    return new Change(value.line(), at, action);
  }

  private Change.AddWindow window(Fields window) {
    WindowRequest request = WindowRequest.read(window, from -> Instant.EPOCH.plus(from.duration()));
    String name = window.get("name").map(Value::text).orElse("w" + (windows.size() + 1));
    if (windows.put(name, request) != null) {
      throw window.place("name").invalid("another window is named " + Words.quote(name));
    }
    return new Change.AddWindow(name, request);
  }

  /** A known node by its name, or a whole one that is new or has changed. */
  private NodeSpec comingUp(Value value) {
    if (!(value instanceof Value.Mapping)) {
      return named(value, nodes, "node");
    }
    Fields fields = new Fields(value, List.of("name", "resources", "labels", "containers"));
    NodeSpec node = node(fields, fields.require("name").text());
    nodes.put(node.name(), node);
    return node;
  }

  private String arrived(Value name, long at) {
    SimulatedJob job = named(name, jobs, "job");
    if (job.at() > at) {
      throw name.invalid(
          "job %s arrives only at %s"
              .formatted(Words.quote(name.text()), Durations.format(job.at())));
    }
    return name.text();
  }

  private static <T> T named(Value name, Map<String, T> known, String noun) {
    T found = known.get(name.text());
    if (found == null) {
      throw name.invalid(
          "no %s is named %s%s"
              .formatted(
                  noun,
                  Words.quote(name.text()),
                  known.isEmpty() ? "" : "; " + Words.suggest(name.text(), known.keySet())));
    }
    return found;
  }
}
