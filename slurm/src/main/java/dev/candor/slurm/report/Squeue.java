package dev.candor.slurm.report;

import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.model.api.JobView;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.cluster.JobFinder;
import dev.candor.slurm.cluster.JobRecord;
import dev.candor.slurm.cluster.JobRecords;
import dev.candor.slurm.cluster.JobRef;
import dev.candor.slurm.cluster.JobSelection;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.cluster.SlurmState;
import dev.candor.slurm.command.Getopt;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmError;
import dev.candor.slurm.command.SlurmTimes;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists the jobs that wait or run, and on request those that have just ended. */
public final class Squeue implements SlurmCommand {
  /** How long an ended job is still listed, unless it is asked for by its id. */
  public static final Duration MIN_JOB_AGE = Duration.ofMinutes(5);

  /** Each takes the server a simulation. */
  private static final int MOST_FORECASTS = 100;

  private static final String USUAL = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
  private static final String LONG = "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R";
  private static final String WITH_START = "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R";

  @Override
  public String usage() {
    return "[OPTION...]";
  }

  @Override
  public Getopt getopt() {
    return new Getopt(
        """
        A,accounts,account= a,all r,array array-unique M,cluster,clusters= federation o,format= O,Format= hide i,iterate=
        j,job,jobs=? L,licenses= local l,long me n,name= noconvert w,nodes,nodelist= h,noheader p,partitions,partition=
        P,priority q,qos= R,reservation= sibling S,sort= start t,state,states= s,steps=? u,users,user= only-job-state json yaml""");
  }

  @Override
  public Map<String, String> refused() {
    return Map.of(
        "steps",
        "the server keeps no record of srun's steps",
        "licenses",
        "Candor has no licences",
        "reservation",
        "no job belongs to a window; choose by --users or --nodelist",
        "json",
        "use 'candor jobs --json'",
        "yaml",
        "use 'candor jobs --json'");
  }

  @Override
  public int run(Session session, Options typed) throws InterruptedException {
    Options set =
        Options.ofVariables(
            session.env(),
            "SQUEUE_",
            "ACCOUNT ARRAY FORMAT FORMAT2=Format NAMES=name PARTITION QOS SORT STATES USERS=user");
    Options options =
        set.without(typed.given().stream().map(Options.Given::name).toArray(String[]::new))
            .then(typed);
    Optional<Integer> seconds = options.count("iterate");
    for (show(session, options); seconds.isPresent(); show(session, options)) {
      session.print("");
      Thread.sleep(Duration.ofSeconds(seconds.get()));
    }
    return 0;
  }

  private static void show(Session session, Options options) {
    SlurmTimes times = SlurmTimes.of(session);
    Map<String, Optional<Instant>> forecasts = new HashMap<>();
    Fields<JobRecord> fields =
        QueueFields.of(
            times,
            !options.has("noconvert"),
            record -> forecasts.getOrDefault(record.job().id(), Optional.empty()));
    Format<JobRecord> format =
        Format.of(
            options,
            fields,
            options.has("start") ? WITH_START : options.has("long") ? LONG : USUAL,
            "job");
    Comparator<JobRecord> order =
        fields.order(options.text("sort").orElse(options.has("start") ? "S" : "P,t,-p") + ",i");
    List<JobRecord> records = select(session, options);
    if (format.shows(QueueFields.START)) {
      records.stream()
          .filter(record -> record.state() == SlurmState.PENDING)
          .map(record -> record.job().id())
          .distinct()
          .sorted(Comparator.comparingLong(Long::parseLong))
          .limit(MOST_FORECASTS)
          .forEach(
              id ->
                  forecasts.put(
                      id, Optional.ofNullable(session.client().why(id).value().estimatedStart())));
    }
    if (options.has("long", "iterate") && !options.has("noheader")) {
      session.print(SlurmTimes.heading(session.clock()));
    }
    session.print(format.lines(records.stream().sorted(order).toList(), !options.has("noheader")));
  }

  private static List<JobRecord> select(Session session, Options options) {
    CandorClient client = session.client();
    JobSelection selection = JobSelection.of(new Site(client), options);
    boolean live = SlurmState.parse(options.items("states")).stream().allMatch(SlurmState::isLive);
    List<JobRef> refs =
        Stream.concat(
                options.items("jobs").stream(),
                options.operands().stream().flatMap(list -> Options.split(list).stream()))
            .map(id -> JobRef.parse(id).orElseThrow(() -> new SlurmError("Invalid job id: " + id)))
            .toList();
    Instant since = session.clock().instant().minus(MIN_JOB_AGE);
    List<FoundJob> jobs =
        !refs.isEmpty()
            ? new JobFinder(client).findAll(refs)
            : new JobFinder(client)
                .list(
                    selection.narrow(live ? JobFinder.live() : JobFilter.ALL.period(since, null)));
    if (refs.size() == 1 && jobs.isEmpty()) {
      throw SlurmError.bare("slurm_load_jobs error: Invalid job id specified");
    }
    Predicate<JobView> wanted = selection.ofJobs();
    List<FoundJob> chosen = jobs.stream().filter(found -> wanted.test(found.job())).toList();
    return (live ? new JobRecords(client).live(chosen) : new JobRecords(client).all(chosen))
        .stream()
            .filter(selection.ofRecords())
            .filter(
                record ->
                    !options.has("start")
                        || options.has("states")
                        || record.state() == SlurmState.PENDING)
            .flatMap(record -> options.has("array") ? record.elements() : Stream.of(record))
            .toList();
  }
}
