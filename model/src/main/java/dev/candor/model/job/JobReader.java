package dev.candor.model.job;

import dev.candor.model.document.Fields;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.document.Value;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one job's fields, for job files and for scenarios alike. */
public final class JobReader {
  public static final int MAX_TASKS = 10_000_000;
  public static final int MAX_GANG = 4_096;
  private static final int MAX_GROUPS = 64;
  private static final int MAX_RETRIES = 1_000;

  private static final int LONGEST_DEFAULT_NAME = 40;
  private static final Pattern IMAGE =
      Pattern.compile(
          "(?!(dir|oci|oci-archive|docker-archive|docker-daemon|containers-storage|tarball|sif):)"
              + "(\\w[\\w.-]{0,252}:\\d{1,5}/)?\\w[\\w./-]{0,254}(:\\w[\\w.-]{0,127})?(@\\w{1,20}:\\p{XDigit}{32,128})?");
  private static final Resources ONE_CORE = Resources.of(Map.of(Resources.CPU, Resources.WHOLE));

  static final List<String> GROUP_KEYS =
      List.of(
          "command",
          "count",
          "resources",
          "time_limit",
          "retries",
          "node_selector",
          "env",
          "workdir",
          "image");

  /** Every key of a job. */
  public static final List<String> KEYS =
      Stream.of(
              GROUP_KEYS,
              List.of("name", "queue", "labels", "groups"),
              Dependency.Condition.KEYS,
              JobOptions.KEYS)
          .flatMap(List::stream)
          .toList();

  private JobReader() {}

  /** Where a job comes from. */
  public enum Setting {
    /** It runs nothing, so it needs no command. */
    SIMULATED,
    PLAIN,
    /** A shell that has exported functions, such as {@code module}, which only bash takes up. */
    FUNCTIONS
  }

  public static JobSpec read(Fields job, Setting setting) {
    JobOptions options = JobOptions.read(job, setting == Setting.SIMULATED);
    List<GroupSpec> groups =
        groups(job, options.cleanEnv() && setting == Setting.FUNCTIONS ? Setting.PLAIN : setting);
    TaskList indexes = options.indexes();
    if (indexes != null && job.members("groups").isEmpty() && job.get("count").isEmpty()) {
      groups = List.of(groups.getFirst().withCount(indexes.size()));
    }
    String usualName = defaultName(groups.getFirst());
    JobSpec spec =
        new JobSpec(
            job.get("name")
                .map(name -> name.as(Names::title))
                .filter(name -> !name.isBlank())
                .orElse(usualName),
            job.get("queue").map(queue -> queue.as(Names::path)).orElse(null),
            groups,
            dependencies(job),
            job.get("labels").map(Value::labels).orElseGet(TreeMap::new),
            // Most jobs of a large backlog can then share one.
            options.equals(JobOptions.DEFAULT) ? JobOptions.DEFAULT : options,
            null);
    checkNumbers(job, spec);
    checkSize(job, spec);
    checkKind(job, spec);
    if (spec.options().scratch() && groups.stream().anyMatch(group -> group.workdir() != null)) {
      throw job.place("scratch")
          .invalid("a task runs either in a scratch folder or in its workdir; leave one out");
    }
    job.get("output")
        .ifPresent(file -> file.as(pattern -> OutputPattern.checked(pattern, spec.taskCount())));
    return spec;
  }

  private static List<Dependency> dependencies(Fields job) {
    List<Dependency> all = new ArrayList<>(0);
    for (Dependency.Condition condition : Dependency.Condition.values()) {
      job.items(condition.key()).forEach(item -> all.add(Dependency.read(condition, item)));
    }
    return all.isEmpty() ? List.of() : all.stream().distinct().toList();
  }

  private static void checkNumbers(Fields job, JobSpec spec) {
    TaskList indexes = spec.options().indexes();
    int count = spec.groups().stream().mapToInt(GroupSpec::count).sum();
    if (indexes != null && indexes.size() != count) {
      throw job.place("indexes")
          .invalid(
              "lists %s, and the job's count is %s"
                  .formatted(Words.count(indexes.size(), "task"), count));
    }
    TaskList only = spec.options().only();
    if (only != null) {
      spec.allTasks()
          .firstLacking(only)
          .ifPresent(
              task -> {
                throw job.place("only")
                    .invalid(
                        "the job has no task %s; it has %s"
                            .formatted(task, spec.allTasks().words()));
              });
    }
  }

  private static void checkKind(Fields job, JobSpec spec) {
    JobOptions options = spec.options();
    for (String key :
        options.gang() ? List.of("indexes", "only", "after_each") : List.<String>of()) {
      if (!job.items(key).isEmpty()) {
        throw job.place(key)
            .invalid(
                "a gang's tasks all start together, numbered from 0; leave out either this key or gang");
      }
    }
    if (options.service() && options.maxFailures() != null) {
      throw job.place("max_failures").invalid("a service's tasks restart, and never fail for good");
    }
    if (options.ramp() && (options.gang() || options.service())) {
      throw job.place("ramp")
          .invalid(
              "cannot be used with a gang, whose tasks start together, or a service, whose tasks never succeed");
    }
    if (options.topology() != null && !options.gang()) {
      throw job.place("topology")
          .invalid("applies only to a gang; add gang, or use a node_selector");
    }
    if (options.launcher() && (!options.gang() || options.service())) {
      throw job.place("launcher").invalid("applies only to a gang that is not a service");
    }
    boolean repeats =
        options.service() || spec.groups().stream().anyMatch(group -> group.retries() > 0);
    if (options.interactive()
        && (repeats || ((spec.taskCount() > 1 || options.gang()) && !options.launcher()))) {
      throw job.place("interactive")
          .invalid(
              "such a job must have one task or a launcher, and cannot have retries or be a service");
    }
    if (options.anyDependency() && !job.items("after_each").isEmpty()) {
      throw job.place("any_dependency")
          .invalid("cannot be used with after_each, which starts tasks one by one; leave one out");
    }
    if (options.once() && repeats) {
      throw job.place("once").invalid("a task that runs once cannot have retries or be a service");
    }
  }

  private static void checkSize(Fields job, JobSpec spec) {
    int tasks = spec.groups().stream().mapToInt(GroupSpec::count).sum();
    if (tasks > MAX_TASKS) {
      throw job.place("groups")
          .invalid("%s tasks are more than the limit of %s".formatted(tasks, MAX_TASKS));
    }
    if (spec.options().gang() && tasks > MAX_GANG) {
      throw job.place("gang")
          .invalid("%s tasks are more than the limit of %s for a gang".formatted(tasks, MAX_GANG));
    }
    Integer maxParallel = spec.options().maxParallel();
    if (spec.options().gang() && maxParallel != null && maxParallel < tasks) {
      throw job.place("max_parallel")
          .invalid("a gang runs all of its %s tasks at once".formatted(tasks));
    }
  }

  private static List<GroupSpec> groups(Fields job, Setting setting) {
    List<Value> members = job.members("groups");
    if (members.isEmpty()) {
      return List.of(group("", List.of(job), setting));
    }
    if (job.get("count").isPresent()) {
      throw job.place("count")
          .invalid("a job with groups takes its count from them; move it into a group");
    }
    if (members.size() > MAX_GROUPS) {
      throw job.place("groups").invalid("more than the limit of " + MAX_GROUPS + " groups");
    }
    return members.stream()
        .map(
            member ->
                group(
                    member.keyAs(Names::word),
                    List.of(job, new Fields(member, GROUP_KEYS)),
                    setting))
        .toList();
  }

  /** The layers are the job and then the group, whose values win. */
  private static GroupSpec group(String name, List<Fields> layers, Setting setting) {
    TreeMap<String, String> selector = new TreeMap<>();
    SortedMap<String, String> env = new TreeMap<>();
    for (Fields layer : layers) {
      layer.get("node_selector").map(Value::labels).ifPresent(selector::putAll);
      layer
          .members("env")
          .forEach(
              member ->
                  env.put(variable(member), member instanceof Value.Empty ? "" : member.text()));
    }
    String shell = setting == Setting.FUNCTIONS && last(layers, "image").isEmpty() ? "bash" : "sh";
    return new GroupSpec(
        name,
        last(layers, "command")
            .map(command -> command(command, shell))
            .orElseGet(
                () ->
                    setting == Setting.SIMULATED
                        ? List.of()
                        : command(layers.getLast().require("command"), shell)),
        last(layers, "count").map(count -> count.integer(1, MAX_TASKS)).orElse(1),
        request(layers),
        selector,
        env,
        last(layers, "workdir").map(Value::text).orElse(null),
        last(layers, "time_limit").map(Value::positiveDuration).orElse(null),
        last(layers, "retries").map(retries -> retries.integer(0, MAX_RETRIES)).orElse(0),
        last(layers, "image").map(JobReader::image).orElse(null),
        null,
        layers.stream()
            .flatMap(layer -> layer.get("resources").stream())
            .flatMap(given -> given.resources().names().stream())
            .toList());
  }

  private static Optional<Value> last(List<Fields> layers, String key) {
    return layers.getLast().get(key).or(() -> layers.getFirst().get(key));
  }

  private static Resources request(List<Fields> layers) {
    Resources request = ONE_CORE;
    for (Fields layer : layers) {
      request =
          request.overriddenBy(layer.get("resources").map(Value::resources).orElse(Resources.NONE));
    }
    try {
      return request.checkedRequest();
    } catch (IllegalArgumentException fault) {
      throw new InvalidInput(
          last(layers, "resources").orElse(layers.getLast().place("resources")).line(),
          String.valueOf(fault.getMessage()));
    }
  }

  /**
   * Only a plain reference: a runtime could read other text as a flag, or as a path on the node.
   */
  private static String image(Value value) {
    String image = value.text().strip();
    if (!IMAGE.matcher(image).matches()) {
      throw value.invalid(
          Words.quote(image)
              + " is not an image's name; write it like python:3.13 or registry.example.org/team/app");
    }
    return image;
  }

  private static List<String> command(Value value, String shell) {
    if (value instanceof Value.Mapping) {
      throw value.invalid("expected text or a list; put a command that holds \": \" in quotes");
    }
    List<String> words = value.items().stream().map(Value::text).toList();
    if (words.isEmpty() || words.getFirst().isBlank()) {
      throw value.invalid("is empty");
    }
    return value instanceof Value.Scalar ? List.of(shell, "-c", words.getFirst()) : words;
  }

  private static String variable(Value member) {
    if (member.key().isEmpty() || member.key().contains("=") || member.key().contains("\0")) {
      throw new InvalidInput(
          member.line(), Words.quote(member.key()) + " cannot name an environment variable");
    }
    return member.keyAs(name -> name); // Held to the rules of all text.
  }

  /** The program's name, without its arguments, which may hold secrets and everyone sees names. */
  private static String defaultName(GroupSpec group) {
    String program = group.program();
    String name = program.substring(program.lastIndexOf('/') + 1);
    return !program.contains("=") && name.matches("[\\w.+-]{1," + LONGEST_DEFAULT_NAME + "}")
        ? name
        : "job";
  }
}
