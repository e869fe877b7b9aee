package dev.candor.slurm.report;

import dev.candor.client.JobFilter;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.command.Getopt;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmError;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * sacctmgr and sshare, as far as tools probe them. Candor has no accounts, and takes any as a
 * label, so a user has "default" and those of their recent jobs.
 */
public enum Associations implements SlurmCommand {
  SACCTMGR,
  SSHARE;

  private static final int RECENT_JOBS = 200;

  private record Row(String user, String account) {}

  @Override
  public String usage() {
    return this == SSHARE
        ? "[OPTION...]"
        : "[OPTION...] show|list user|association|account|qos|cluster [format=FIELDS]";
  }

  @Override
  public Getopt getopt() {
    return new Getopt(
        "h,help n,noheader p,parsable P,parsable2 "
            + (this == SSHARE
                ? "A,accounts= a,all M,clusters= o,format= l,long u,users= U,Users"
                : "i,immediate Q,quiet r,readonly s,associations"));
  }

  @Override
  public Map<String, String> refused() {
    return Map.of();
  }

  @Override
  public int run(Session session, Options options) {
    List<String> words =
        options.operands().stream().map(word -> word.toLowerCase(Locale.ROOT)).toList();
    String entity =
        this == SSHARE
            ? "user"
            : words.size() < 2 || !words.getFirst().matches("show|list") ? "" : words.get(1);
    if (!entity.matches("users?|assoc\\w*|acc\\w*|qos|clusters?")) {
      throw new SlurmError(
          "Candor only shows users, associations, accounts, qos and clusters here; see 'candor config' and 'candor queues'");
    }
    List<String> columns = this == SSHARE ? options.items("format") : values(options, "format");
    List<String> users = this == SSHARE ? options.items("users") : values(options, "users?|names?");
    String user =
        !users.isEmpty()
                && !users.contains(System.getProperty("user.name"))
                && entity.matches("user.*|assoc.*")
            ? users.getFirst()
            : new Site(session.client()).user();
    Stream<String> used =
        entity.matches("qos|cluster.*")
            ? Stream.empty()
            : session
                .client()
                .jobs(JobFilter.ALL.user(user))
                .first(RECENT_JOBS)
                .value()
                .items()
                .stream()
                .flatMap(job -> Stream.ofNullable(job.labels().get("account")));
    Fields<Row> fields =
        new Fields<Row>()
            .add("User", 10, Row::user)
            .add("Account", this == SSHARE ? -20 : 10, Row::account)
            .add("DefaultAccount", 10, _ -> "default")
            .add("Cluster", 10, _ -> CLUSTER)
            .add("QOS,DefaultQOS", 10, _ -> "normal")
            .add(
                "Name",
                10,
                row ->
                    entity.equals("qos")
                        ? "normal"
                        : entity.startsWith("cluster")
                            ? CLUSTER
                            : entity.startsWith("acc") ? row.account() : row.user())
            .add(
                "Partition,MaxWall,MaxJobs,MaxSubmit,MaxTRES,GrpTRES,Priority,RawShares,NormShares,RawUsage,EffectvUsage,FairShare",
                10,
                _ -> "");
    session.print(
        AccountingTable.lines(
            fields,
            !columns.isEmpty()
                ? columns
                : entity.matches("qos|cluster.*") ? List.of("Name") : List.of("Account", "User"),
            Stream.concat(Stream.of("default"), used)
                .distinct()
                .map(account -> new Row(user, account))
                .toList(),
            options));
    return 0;
  }

  /** Those of words like {@code format=a,b}. */
  private static List<String> values(Options options, String key) {
    return options.operands().stream()
        .filter(word -> word.matches("(?i)(" + key + ")=.*"))
        .flatMap(word -> Options.split(word.split("=", 2)[1]).stream())
        .toList();
  }
}
