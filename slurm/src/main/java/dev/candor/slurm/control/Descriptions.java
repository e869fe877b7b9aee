package dev.candor.slurm.control;

import static java.util.Objects.requireNonNull;

import dev.candor.importers.slurm.Hostlist;
import dev.candor.model.api.JobView;
import dev.candor.model.api.NodeView;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.config.QueueTerms;
import dev.candor.model.people.Person;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.TaskList;
import dev.candor.model.window.WindowView;
import dev.candor.slurm.cluster.Amounts;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.cluster.JobRecord;
import dev.candor.slurm.cluster.NodeStatus;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.command.FilePattern;
import dev.candor.slurm.command.SlurmTimes;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code scontrol show} prints of one thing, as lines of KEY=VALUE. */
record Descriptions(Site site, SlurmTimes times) {
  private static final String NONE = "(null)";

  /** Only a job that was asked for by its id has its variables. */
  List<String> job(JobRecord record) {
    JobView job = record.job();
    Map<String, String> env = Objects.requireNonNullElseGet(record.group().env(), TreeMap::new);
    FoundJob found = FoundJob.whole(job);
    List<String> lines =
        new ArrayList<>(
            List.of(
                "JobId=%s%s JobName=%s"
                    .formatted(
                        record.rawId(),
                        record.elementIndexes() == null
                            ? ""
                            : " ArrayJobId=%s ArrayTaskId=%s"
                                .formatted(record.arrayId(), record.indexes()),
                        job.name()),
                "UserId=" + job.user(),
                "Priority=%s Nice=%s Account=%s QOS=%s"
                    .formatted(
                        job.priority(),
                        -job.priority(),
                        record.label("account").orElse(NONE),
                        record.label("qos").orElse("normal")),
                "JobState=%s Reason=%s Dependency=%s"
                    .formatted(record.state(), record.reason(), record.dependencies()),
                "Requeue=%s Restarts=%s BatchFlag=%s Reboot=0 ExitCode=%s"
                    .formatted(
                        found.isSet("once") || found.isSet("interactive") ? 0 : 1,
                        record.restarts(),
                        found.isSet("interactive") ? 0 : 1,
                        record.exitCode()),
                "RunTime=%s TimeLimit=%s TimeMin=N/A"
                    .formatted(
                        SlurmTimes.full(record.elapsed(times.clock().instant())),
                        record.timeLimit().map(SlurmTimes::full).orElse("UNLIMITED")),
                "SubmitTime=%s EligibleTime=%s"
                    .formatted(
                        times.write(job.submittedAt(), ""),
                        times.write(
                            job.options().get("not_before") instanceof String moment
                                ? Instant.parse(moment)
                                : job.submittedAt(),
                            "")),
                "StartTime=%s EndTime=%s Deadline=N/A"
                    .formatted(
                        times.write(record.start(), "Unknown"),
                        times.write(record.expectedEnd(), "Unknown")),
                "Partition=" + job.queue(),
                "ReqNodeList=%s ExcNodeList=%s"
                    .formatted(
                        record.listed("only_nodes").orElse(NONE),
                        record.listed("avoid_nodes").orElse(NONE)),
                "NodeList=" + record.nodelist()));
    lines.addAll(request(record, env));
    return lines;
  }

  private static List<String> request(JobRecord record, Map<String, String> env) {
    List<String> lines = new ArrayList<>();
    record.nodes().stream().limit(1).forEach(node -> lines.add("BatchHost=" + node));
    lines.add(
        "NumNodes=%s NumCPUs=%s".formatted(record.nodeCount(), Amounts.cpus(record.resources()))
            + (record.group().env() == null
                ? ""
                : " NumTasks=%s CPUs/Task=%s"
                    .formatted(
                        env.getOrDefault("SLURM_NTASKS", Integer.toString(record.nodeCount())),
                        env.getOrDefault("SLURM_CPUS_PER_TASK", "1"))));
    lines.add("TRES=" + Amounts.tres(record.resources(), record.nodeCount(), Amounts::size));
    lines.add(
        "MinCPUsNode=%s MinMemoryNode=%s"
            .formatted(
                Amounts.cpus(record.group().resources()),
                Amounts.size(record.group().resources().get(Resources.MEMORY))));
    lines.add("Features=" + record.features().orElse(NONE));
    lines.add("OverSubscribe=" + (FoundJob.whole(record.job()).isSet("exclusive") ? "NO" : "OK"));
    lines.add("Command=" + record.command().orElse(NONE));
    lines.addAll(files(record, env));
    record.label("comment").ifPresent(text -> lines.add("Comment=" + text));
    Amounts.gres(record.group().resources(), "gres:")
        .ifPresent(all -> lines.add("TresPerNode=" + all));
    record.explanation().ifPresent(text -> lines.add("SystemComment=" + text));
    return lines;
  }

  private static List<String> files(JobRecord record, Map<String, String> env) {
    Path folder =
        Path.of(env.getOrDefault("SLURM_SUBMIT_DIR", ""))
            .resolve(Objects.requireNonNullElse(record.group().workdir(), ""));
    String output = env.get("CANDOR_BATCH_OUTPUT");
    if (output == null || !folder.isAbsolute()) {
      return List.of("WorkDir=" + (folder.isAbsolute() ? folder : NONE));
    }
    TaskList tasks = record.elementIndexes();
    Map<String, String> symbols =
        Map.of(
            "j",
            Long.toString(record.rawId()),
            "J",
            Long.toString(record.rawId()),
            "A",
            record.arrayId(),
            "a",
            tasks == null || tasks.size() > 1 ? "4294967294" : tasks.toString(),
            "u",
            record.job().user(),
            "x",
            record.job().name(),
            "N",
            record.nodes().stream().findFirst().orElse("%N").split("\\.", 2)[0],
            "n",
            "0",
            "t",
            "0",
            "s",
            "batch");
    Function<String, Path> file = pattern -> folder.resolve(new FilePattern(pattern).fill(symbols));
    return List.of(
        "WorkDir=" + folder,
        "StdErr=" + file.apply(env.getOrDefault("CANDOR_BATCH_ERROR", output)),
        "StdIn=" + file.apply(env.getOrDefault("CANDOR_BATCH_INPUT", "/dev/null")),
        "StdOut=" + file.apply(output));
  }

  /** The function gives the partitions of a node, by its name. */
  List<String> node(NodeView node, Function<String, String> partitions) {
    NodeStatus status = NodeStatus.of(node);
    long cpus = Amounts.cpus(node.resources());
    return Stream.concat(
            Stream.of(
                "NodeName=%s CoresPerSocket=1".formatted(node.name()),
                "CPUAlloc=%s CPUEfctv=%s CPUTot=%s"
                    .formatted(Amounts.cpus(node.used()), cpus, cpus),
                "AvailableFeatures=" + Site.featureList(node),
                "ActiveFeatures=" + Site.featureList(node),
                "Gres=" + Site.gres(node, node.resources()),
                "NodeAddr=%s NodeHostName=%s".formatted(node.address(), node.name()),
                "RealMemory=%s AllocMem=%s Sockets=%s Boards=1"
                    .formatted(
                        Amounts.mebibytes(node.resources()), Amounts.mebibytes(node.used()), cpus),
                "State=%s ThreadsPerCore=1"
                    .formatted(
                        switch (status) {
                          case DRAINED -> "IDLE+DRAIN";
                          case DRAINING -> "MIXED+DRAIN";
                          case IDLE, MIXED, ALLOCATED, DOWN -> status.name();
                        }),
                "Partitions=" + partitions.apply(node.name()),
                "CfgTRES=" + Amounts.tres(node.resources(), 0, Amounts::size),
                "AllocTRES="
                    + (node.running() == 0 ? "" : Amounts.tres(node.used(), 0, Amounts::size))),
            NodeStatus.reason(node).map(text -> "Reason=" + text).stream())
        .toList();
  }

  List<String> reservation(WindowView window) {
    return Stream.concat(
            Stream.of(
                "ReservationName=%s StartTime=%s EndTime=%s Duration=%s"
                    .formatted(
                        window.id(),
                        times.write(window.from(), NONE),
                        times.write(window.until(), NONE),
                        SlurmTimes.full(Duration.between(window.from(), window.until()))),
                "Nodes=%s NodeCnt=%s PartitionName=(null) Flags=%sSPEC_NODES"
                    .formatted(
                        Hostlist.compress(window.nodes()),
                        window.nodes().size(),
                        window.users().isEmpty() ? "MAINT," : ""),
                "Users=%s Groups=(null) Accounts=(null) State=%s"
                    .formatted(
                        window.users().isEmpty() ? NONE : String.join(",", window.users()),
                        window.state() == WindowView.State.OPEN ? "ACTIVE" : "INACTIVE")),
            Stream.ofNullable(window.reason()).map(reason -> "Comment=" + reason))
        .toList();
  }

  private static String access(@Nullable List<String> submitters) {
    Map<Boolean, List<String>> names =
        Objects.requireNonNullElse(submitters, List.<String>of()).stream()
            .collect(Collectors.partitioningBy(name -> name.startsWith(Person.GROUP)));
    List<String> groups =
        requireNonNull(names.get(true)).stream().map(name -> name.substring(1)).toList();
    List<String> users = requireNonNull(names.get(false));
    return "AllowGroups=%s AllowAccounts=ALL AllowQos=ALL%s"
        .formatted(
            groups.isEmpty() ? "ALL" : String.join(",", groups),
            submitters == null || (users.isEmpty() && !groups.isEmpty())
                ? ""
                : " AllowUsers=" + String.join(",", users));
  }

  List<String> partition(QueueConfig partition) {
    List<NodeView> nodes = site.nodesOf(partition);
    QueueTerms terms = partition.terms();
    Resources total =
        nodes.stream().map(NodeView::resources).reduce(Resources.NONE, Resources::plus);
    return List.of(
        "PartitionName=" + partition.path(),
        access(terms.submitters()),
        "AllocNodes=ALL Default=%s QoS=N/A"
            .formatted(
                site.defaultPartition(Map.of()).filter(partition::equals).isPresent()
                    ? "YES"
                    : "NO"),
        "DefaultTime=%s Hidden=NO"
            .formatted(
                terms.defaultTimeLimit() == null
                    ? "NONE"
                    : SlurmTimes.full(terms.defaultTimeLimit())),
        "MaxNodes=UNLIMITED MaxTime=%s MinNodes=0 MaxCPUsPerNode=UNLIMITED"
            .formatted(
                terms.maxTimeLimit() == null ? "UNLIMITED" : SlurmTimes.full(terms.maxTimeLimit())),
        "Nodes="
            + (nodes.isEmpty()
                ? NONE
                : Hostlist.compress(nodes.stream().map(NodeView::name).toList())),
        "PriorityJobFactor=1 PriorityTier=1 OverSubscribe="
            + (terms.wholeNodes() ? "EXCLUSIVE" : "NO"),
        "State=UP TotalCPUs=%s TotalNodes=%s".formatted(Amounts.cpus(total), nodes.size()),
        "DefMemPerNode=%s MaxMemPerNode=UNLIMITED"
            .formatted(
                terms.defaultResources().has(Resources.MEMORY)
                    ? Long.toString(Amounts.mebibytes(terms.defaultResources()))
                    : "UNLIMITED"),
        "TRES=" + Amounts.tres(total, nodes.size(), Amounts::size));
  }
}
