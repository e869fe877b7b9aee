package dev.candor.slurm.control;

import dev.candor.client.JobFilter;
import dev.candor.importers.slurm.Hostlist;
import dev.candor.model.api.NodeView;
import dev.candor.model.job.JobOptions;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import dev.candor.model.window.WindowView;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.cluster.JobFinder;
import dev.candor.slurm.cluster.JobRecords;
import dev.candor.slurm.cluster.JobRef;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmError;
import dev.candor.slurm.command.SlurmTimes;
import dev.candor.slurm.report.Squeue;
import dev.candor.slurm.request.NodeChoice;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code scontrol show}. */
record Show(Session session, Options options) {
  private static final List<String> ENTITIES =
      List.of(
          "jobs",
          "nodes",
          "partitions",
          "hostnames",
          "hostlist",
          "hostlistsorted",
          "config",
          "reservations",
          "jobid",
          "partitionname",
          "nodename",
          "reservationname");

  /** The name is empty for all. */
  void run(String entity, String name) {
    switch (Scontrol.complete(entity, ENTITIES)) {
      case "hostnames" ->
          session.print(
              expand(
                  name.isEmpty()
                      ? session
                          .variable("SLURM_JOB_NODELIST")
                          .or(() -> session.variable("SLURM_NODELIST"))
                          .orElseThrow(() -> new SlurmError("host list is empty"))
                      : name));
      case "hostlist" -> session.print(Hostlist.compress(expand(name)));
      case "hostlistsorted" ->
          session.print(
              Hostlist.compress(expand(name).stream().sorted(Names.NATURAL_ORDER).toList()));
      case "config" -> config();
      case "reservations", "reservationname" -> reservations(name);
      case "jobs", "jobid" -> jobs(name);
      case "nodes", "nodename" -> nodes(name);
      default -> partitions(name);
    }
  }

  private List<String> expand(String list) {
    return list.startsWith("/")
        ? NodeChoice.names(Optional.of(new Options.Given("nodelist", list, 0)), session.folder())
        : new Options.Given("nodelist", list, 0).as(Hostlist::expand);
  }

  private Descriptions descriptions() {
    return new Descriptions(new Site(session.client()), SlurmTimes.of(session));
  }

  private void print(Stream<List<String>> all) {
    session.print(
        all.map(lines -> lines.stream().map(Words::printable).toList())
            .map(
                lines ->
                    options.has("oneliner")
                        ? String.join(" ", lines)
                        : String.join("\n   ", lines) + "\n")
            .toList());
  }

  private void config() {
    new TreeMap<>(
            Map.of(
                "AccountingStorageType",
                "accounting_storage/slurmdbd",
                "ClusterName",
                SlurmCommand.CLUSTER,
                "MaxArraySize",
                Integer.toString(TaskList.HIGHEST + 1),
                "MinJobAge",
                Squeue.MIN_JOB_AGE.toSeconds() + " sec",
                "KillWait",
                JobOptions.DEFAULT.grace().toSeconds() + " sec",
                "SchedulerType",
                "candor",
                "SelectType",
                "select/cons_tres",
                "SLURM_VERSION",
                SlurmCommand.VERSION))
        .forEach((key, value) -> session.print("%-23s = %s".formatted(key, value)));
  }

  private void jobs(String id) {
    JobFinder finder = new JobFinder(session.client());
    List<FoundJob> jobs =
        id.isEmpty()
            ? finder
                .list(
                    JobFilter.ALL.period(session.clock().instant().minus(Squeue.MIN_JOB_AGE), null))
                .reversed()
            : JobRef.parse(id)
                .map(finder::find)
                .filter(found -> !found.isEmpty())
                .orElseThrow(
                    () -> SlurmError.bare("slurm_load_jobs error: Invalid job id specified"));
    if (jobs.isEmpty()) {
      session.print("No jobs in the system");
    }
    print(new JobRecords(session.client()).all(jobs).stream().map(descriptions()::job));
  }

  private void nodes(String list) {
    Descriptions descriptions = descriptions();
    Site site = descriptions.site();
    Map<String, NodeView> byName =
        site.nodes().stream()
            .collect(
                Collectors.toMap(
                    NodeView::name, node -> node, (first, _) -> first, LinkedHashMap::new));
    Map<String, String> partitions = new HashMap<>();
    site.partitions()
        .forEach(
            partition ->
                site.nodesOf(partition)
                    .forEach(
                        node ->
                            partitions.merge(
                                node.name(), partition.path(), (one, other) -> one + "," + other)));
    print(
        (list.isEmpty() ? byName.keySet() : expand(list))
            .stream()
                .map(
                    name ->
                        Optional.ofNullable(byName.get(name))
                            .orElseThrow(() -> SlurmError.bare("Node " + name + " not found")))
                .map(node -> descriptions.node(node, name -> partitions.getOrDefault(name, ""))));
  }

  private void reservations(String name) {
    Descriptions descriptions = descriptions();
    List<WindowView> windows =
        descriptions.site().windows().stream()
            .filter(window -> name.isEmpty() || window.id().equals(name))
            .toList();
    if (windows.isEmpty() && !name.isEmpty()) {
      throw SlurmError.bare("Reservation " + name + " not found");
    }
    if (windows.isEmpty()) {
      session.print("No reservations in the system");
    }
    print(windows.stream().map(descriptions::reservation));
  }

  private void partitions(String name) {
    Descriptions descriptions = descriptions();
    print(
        (name.isEmpty()
                ? descriptions.site().partitions()
                : List.of(
                    descriptions
                        .site()
                        .partition(name)
                        .orElseThrow(() -> SlurmError.bare("Partition " + name + " not found"))))
            .stream().map(descriptions::partition));
  }
}
