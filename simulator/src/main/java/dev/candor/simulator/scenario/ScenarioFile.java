package dev.candor.simulator.scenario;

import dev.candor.model.config.ConfigReader;
import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.job.JobReader;
import dev.candor.model.job.JobSpec;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a scenario from YAML or JSON. */
public final class ScenarioFile {
  public static final int MAX_BYTES = 64 << 20;
  private static final int MAX_NODES = 100_000;

  private static final List<String> JOB_KEYS =
      Stream.concat(
              JobReader.KEYS.stream(),
              Stream.of("at", "user", "runs_for", "exit_code", "stops_after", "checkpoint_every"))
          .toList();
  private static final List<String> ACTIONS =
      List.of("cancel", "hold", "release", "node_down", "node_up", "drain", "config");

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
                Document.parse(text),
                List.of("config", "nodes", "jobs", "changes", "until", "expect")));
  }

  private Scenario read(Fields root) {
    long until = millis(root, "until", Scenario.NEVER);
    root.require("nodes").items().forEach(this::addNodes);
    root.require("jobs").items().forEach(job -> addJob(job, until));
    return new Scenario(
        ConfigReader.read(root.get("config").orElse(new Value.Empty("config", 0))),
        List.copyOf(nodes.values()),
        Arrivals.inOrder(jobs),
        root.items("changes").stream()
            .map(this::change)
            .sorted(Comparator.comparingLong(Change::at))
            .toList(),
        until,
        0);
  }

  private static long millis(Fields fields, String key, long otherwise) {
    return fields.get(key).map(value -> value.duration().toMillis()).orElse(otherwise);
  }

  private void addNodes(Value value) {
    Fields node = new Fields(value, List.of("name", "count", "resources", "labels"));
    String name = node.require("name").as(Names::dotted);
    Resources resources = node.require("resources").resources();
    SortedMap<String, String> labels =
        node.get("labels").map(Value::labels).orElseGet(TreeMap::new);
    List<String> names =
        node.get("count")
            .map(
                count ->
                    IntStream.range(0, count.integer(0, MAX_NODES))
                        .mapToObj(index -> name + "-" + index)
                        .toList())
            .orElse(List.of(name));
    for (String each : names) {
      NodeSpec spec =
          node.require("name")
              .as(_ -> new NodeSpec(each, resources, labels, each, NodeAbilities.ALL));
      if (nodes.put(each, spec) != null) {
        throw node.place("name").invalid("another node is named " + Words.quote(each));
      }
    }
    if (nodes.size() > MAX_NODES) {
      throw value.invalid("more than the limit of " + MAX_NODES + " nodes");
    }
  }

  private void addJob(Value value, long until) {
    Fields job = new Fields(value, JOB_KEYS);
    JobSpec read = JobReader.read(job, false);
    JobSpec spec =
        job.get("name").isPresent()
            ? read
            : read.withNameAndAfter("job-" + (jobs.size() + 1), read.after());
    long runsFor = millis(job, "runs_for", Scenario.NEVER);
    boolean everEnds =
        runsFor != Scenario.NEVER
            || spec.groups().stream().anyMatch(group -> group.timeLimit() != null);
    if (spec.service() && everEnds && until == Scenario.NEVER) {
      throw job.place("service")
          .invalid("it would restart for ever; give the scenario an \"until\"");
    }
    SimulatedJob simulated =
        new SimulatedJob(
            value.line(),
            millis(job, "at", 0),
            job.get("user").map(user -> user.as(Names::dotted)).orElse("user"),
            spec,
            runsFor,
            job.get("exit_code").map(code -> code.integer(0, 255)).orElse(0),
            millis(job, "stops_after", 0),
            job.get("checkpoint_every")
                .map(every -> every.positiveDuration().toMillis())
                .orElse(Scenario.NEVER));
    if (jobs.put(spec.name(), simulated) != null) {
      throw job.place("name").invalid("another job is named " + Words.quote(spec.name()));
    }
  }

  private Change change(Value value) {
    Fields change = new Fields(value, Stream.concat(Stream.of("at"), ACTIONS.stream()).toList());
    long at = change.require("at").duration().toMillis();
    List<String> given = ACTIONS.stream().filter(action -> change.get(action).isPresent()).toList();
    if (given.size() != 1) {
      throw value.invalid("a change has \"at\" and exactly one of " + Words.list(ACTIONS));
    }
    Value target = change.require(given.getFirst());
    Change.Action action =
        switch (given.getFirst()) {
          case "cancel" -> new Change.Cancel(arrived(target, at));
          case "hold" -> new Change.Hold(arrived(target, at));
          case "release" -> new Change.Release(arrived(target, at));
          case "node_down" -> new Change.NodeDown(named(target, nodes, "node").name());
          case "node_up" -> new Change.NodeUp(named(target, nodes, "node"));
          case "drain" -> new Change.Drain(named(target, nodes, "node").name());
          default -> new Change.Configure(ConfigReader.read(target));
        };
    return new Change(value.line(), at, action);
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
