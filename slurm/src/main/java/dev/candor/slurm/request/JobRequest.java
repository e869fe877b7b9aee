package dev.candor.slurm.request;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.slurm.SlurmUnits;
import dev.candor.model.api.NodeView;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.task.TaskSignal;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import dev.candor.slurm.cluster.Amounts;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmTimes;
import dev.candor.slurm.process.Environments;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the options of sbatch, salloc or srun into a job file, whose command is the supervisor. */
public final class JobRequest {
  private static final Pattern SIGNAL = Pattern.compile("(?:([RB]{1,2}):)?(\\w+)(?:@(\\d{1,5}))?");
  private static final int LONGEST_COMMENT = 199;

  private final Options options;
  private final Invocation invocation;
  private final Entries job = new Entries();
  private final SortedMap<String, String> env = new TreeMap<>();
  private final SortedMap<String, String> labels = new TreeMap<>();
  private final String name;
  private final Dependencies dependencies;

  /** The name is for a job that the options give none. */
  public JobRequest(Options options, Invocation invocation, String usualName) {
    this.options = options;
    this.invocation = invocation;
    name = options.as("job-name", Names::title).filter(given -> !given.isBlank()).orElse(usualName);
    refuse();
    identify();
    place();
    schedule();
    MailTypes.addTo(job, options, invocation.site());
    dependencies =
        new Dependencies(
            options.find("dependency").orElse(new Options.Given("dependency", "", 0)),
            invocation.site(),
            name);
  }

  private void refuse() {
    options.refuse(JobOptionTable.REFUSED);
    options
        .find("exclusive")
        .filter(option -> option.value().matches("user|mcs"))
        .ifPresent(
            option -> {
              throw option.refused(
                  "a node is a job's own, or shared with all; leave out the value");
            });
    options
        .find("kill-on-invalid-dep")
        .filter(option -> !option.value().matches("(?i)yes"))
        .ifPresent(
            option -> {
              throw option.refused("a job whose dependency can never be met is cancelled");
            });
    options
        .find("ntasks-per-socket")
        .filter(_ -> !options.has("ntasks", "ntasks-per-node"))
        .ifPresent(
            option -> {
              throw option.refused("Candor knows no sockets; add --ntasks or --ntasks-per-node");
            });
    JobOptionTable.checkCluster(options);
    TaskOrder.check(options);
  }

  private void identify() {
    job.put("name", name);
    env.put("SLURM_JOB_NAME", name);
    env.put("SLURM_CLUSTER_NAME", SlurmCommand.CLUSTER);
    for (String key : List.of("account", "qos")) {
      options
          .as(key, Names::title)
          .ifPresent(
              value -> {
                labels.put(key, value);
                env.put("SLURM_JOB_" + key.toUpperCase(Locale.ROOT), value);
              });
    }
    options
        .text("comment")
        .ifPresent(
            text -> labels.put("comment", Words.clip(Words.printable(text), LONGEST_COMMENT, "+")));
    if (!labels.isEmpty()) {
      job.put("labels", labels);
    }
    Path folder = invocation.folder();
    if (folder != null) {
      env.put("SLURM_SUBMIT_DIR", folder.toString());
      env.put("SLURM_SUBMIT_HOST", Environments.hostName());
    }
  }

  private void place() {
    Site site = invocation.site();
    List<String> partitions =
        options
            .as("partition", text -> Options.split(text).stream().map(Names::path).toList())
            .orElse(List.of());
    if (site == null || site.nodes().isEmpty() || site.isFederation()) {
      partitions.stream().limit(1).forEach(queue -> job.put("queue", queue));
      take(null, null);
      return;
    }
    if (partitions.isEmpty()) {
      take(site.nodes(), site.defaultPartition(labels).map(site::nodesOf).orElseGet(site::nodes));
    }
    // Of several, the first that could run it.
    for (Iterator<String> each = partitions.iterator(); each.hasNext(); ) {
      String queue = each.next();
      QueueConfig partition =
          site.partition(queue)
              .orElseThrow(
                  () ->
                      new Unavailable(
                          "invalid partition specified: "
                              + queue
                              + "\nInvalid partition name specified",
                          Words.suggest(
                              queue, site.partitions().stream().map(QueueConfig::path).toList())));
      try {
        if (!each.hasNext() || (site.admitsCaller(partition) && allowsTime(partition))) {
          take(site.nodes(), site.nodesOf(partition));
          job.put("queue", queue);
          return;
        }
      } catch (Unavailable fault) {
        if (!each.hasNext()) {
          throw fault;
        }
      }
    }
  }

  private boolean allowsTime(QueueConfig partition) {
    Duration longest = partition.terms().maxTimeLimit();
    return longest == null || timeLimit().filter(limit -> limit.compareTo(longest) > 0).isEmpty();
  }

  private void take(@Nullable List<NodeView> all, @Nullable List<NodeView> ofPartition) {
    NodeChoice choice =
        new NodeChoice(
            options,
            Objects.requireNonNullElse(invocation.folder(), Path.of("")),
            all,
            ofPartition);
    if (choice.listed() > 0
        && Objects.requireNonNullElse(Sizes.of(options).leastNodes(), 1) > choice.listed()) {
      throw options
          .find("nodelist", "nodefile")
          .orElseThrow()
          .refused("list as many nodes as --nodes asks for, or more");
    }
    Layout layout = Layout.of(options, choice.listed(), choice.nodes());
    choice.addTo(job);
    hold(layout);
    env.putAll(JobVariables.of(options, layout));
  }

  private void hold(Layout layout) {
    Entries groups = new Entries();
    int node = 0;
    for (Map.Entry<Layout.Share, Integer> group : layout.groups().entrySet()) {
      (layout.groups().size() == 1 ? job : group(groups, node))
          .put("count", group.getValue())
          .put("resources", Entries.of(group.getKey().resources()));
      node += group.getValue();
    }
    job.putIfAny("groups", groups);
    if (node > 1) {
      Stream.of("gang", "one_per_node", "launcher").forEach(key -> job.put(key, true));
    }
    // Only with the whole node can a job have all of its memory, whichever node that is.
    boolean allMemory =
        Sizes.memoryOption(options)
            .filter(option -> option.as(SlurmUnits::memory) == 0)
            .isPresent();
    if (options.has("exclusive") || allMemory) {
      job.put("exclusive", true);
    }
    if (allMemory && !options.has("exclusive")) {
      env.put(
          "CANDOR_BATCH_CPUS",
          layout.shares().stream()
              .map(share -> Long.toString(Amounts.cpus(share.resources())))
              .collect(Collectors.joining(",")));
    }
  }

  private static Entries group(Entries groups, int firstNode) {
    Entries group = new Entries();
    groups.put("from-" + firstNode, group);
    return group;
  }

  private Optional<Duration> timeLimit() {
    return options.as("time", SlurmUnits::limit).flatMap(limit -> limit);
  }

  private void schedule() {
    timeLimit().ifPresent(limit -> job.put("time_limit", limit));
    options
        .as("begin", new SlurmTimes(invocation.clock(), "")::coming)
        .filter(invocation.clock().instant()::isBefore)
        .ifPresent(moment -> job.put("not_before", moment.toString()));
    if (options.has("hold")) {
      job.put("hold", true);
    }
    options
        .find("nice")
        .ifPresent(
            option -> {
              if (!option.value().matches("([+-]?\\d{1,9})?")) {
                throw option.error("Invalid --nice value");
              }
              job.put(
                  "priority", option.value().isEmpty() ? -100 : -Integer.parseInt(option.value()));
            });

    options.find("signal").ifPresent(this::warn);
  }

  /** The supervisor gets the signal, and passes it on to the script or to the steps. */
  private void warn(Options.Given option) {
    Matcher parts = SIGNAL.matcher(option.value().strip());
    if (!parts.matches()) {
      throw option.error("Invalid --signal specification");
    }
    TaskSignal signal = option.as(_ -> TaskSignal.parse(parts.group(2)));
    Duration asked =
        Duration.ofSeconds(parts.group(3) == null ? 60 : Integer.parseInt(parts.group(3)));
    // Slurm sends one that is due from the start within a minute, when programs are ready for it.
    Duration before =
        timeLimit()
            .filter(limit -> limit.compareTo(asked) <= 0)
            .map(limit -> limit.dividedBy(2))
            .orElse(asked);
    job.put(
        "warn",
        new Entries().put("signal", signal.name()).put("before", before).put("main_only", true));
    env.put(
        "CANDOR_BATCH_SIGNAL",
        (parts.group(1) != null && parts.group(1).contains("B") ? "B:" : "") + signal.name());
  }

  Dependencies dependencies() {
    return dependencies;
  }

  boolean spansNodes() {
    return !"1".equals(env.get("SLURM_NNODES"));
  }

  Entries keys() {
    return job;
  }

  Map<String, String> variables() {
    return env;
  }

  /** The long text goes last. */
  Entries withScript(String script, List<String> arguments) {
    Entries variables = new Entries();
    env.forEach(variables::put);
    return job.put(
            "command",
            Stream.concat(
                    Stream.of(FoundJob.SUPERVISOR, name.startsWith("-") ? "script" : name),
                    arguments.stream())
                .toList())
        .put("env", variables.put("CANDOR_BATCH_SCRIPT", script));
  }

  /** A job that only holds its nodes, for as long as its main step lasts. */
  public Entries interactive() {
    job.put("interactive", true);
    dependencies.addTo(job);
    return withScript("#!/bin/sh\nexec sleep 2147483647\n", List.of());
  }
}
