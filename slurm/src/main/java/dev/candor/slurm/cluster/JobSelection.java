package dev.candor.slurm.cluster;

import dev.candor.client.JobFilter;
import dev.candor.importers.slurm.Hostlist;
import dev.candor.model.api.JobView;
import dev.candor.slurm.command.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The options by which several commands choose among jobs. */
public record JobSelection(List<String> users, Options options) {
  /** Users come from --user and --me. */
  public static JobSelection of(Site site, Options options) {
    Stream<String> named =
        options.items("user").stream()
            .map(
                user ->
                    // A token's user may be spelt otherwise than the account that it is used from.
                    user.equals(System.getProperty("user.name")) || user.equals(ownUid())
                        ? site.user()
                        : user);
    return new JobSelection(
        Stream.concat(named, Stream.ofNullable(options.has("me") ? site.user() : null))
            .distinct()
            .toList(),
        options);
  }

  private static String ownUid() {
    try {
      return Files.getAttribute(Path.of("/proc/self"), "unix:uid").toString();
    } catch (IOException notLinux) {
      return "";
    }
  }

  /** As far as the server can narrow the list. */
  public JobFilter narrow(JobFilter filter) {
    return filter
        .user(users.size() == 1 ? users.getFirst() : null)
        .name(options.items("name").size() == 1 ? options.items("name").getFirst() : null);
  }

  public Predicate<JobView> ofJobs() {
    List<String> names = options.items("name");
    List<String> partitions = options.items("partition");
    List<String> accounts = options.items("account");
    List<String> qos = options.items("qos");
    return job ->
        allows(users, job.user())
            && allows(names, job.name())
            && allows(partitions, job.queue())
            && allows(accounts, job.labels().getOrDefault("account", ""))
            && allows(qos, job.labels().getOrDefault("qos", "normal"));
  }

  public Predicate<JobRecord> ofRecords() {
    Set<SlurmState> states = SlurmState.parse(options.items("states"));
    Set<String> nodes = Set.copyOf(options.as("nodelist", Hostlist::expand).orElse(List.of()));
    return record ->
        (states.isEmpty() || states.contains(record.state()))
            && (nodes.isEmpty() || record.nodes().stream().anyMatch(nodes::contains));
  }

  private static boolean allows(List<String> wanted, String value) {
    return wanted.isEmpty() || wanted.contains(value);
  }
}
