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
import dev.candor.slurm.command.Getopt;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmError;
import dev.candor.slurm.command.SlurmTimes;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists jobs from history. */
public final class Sacct implements SlurmCommand {
  private static final String USUAL = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
  private static final String BRIEF = "JobID,State,ExitCode";
  private static final String LONG =
      "JobID,JobIDRaw,JobName,Partition,MaxRSS,NTasks,AllocCPUS,Elapsed,State,ExitCode,ReqMem,ReqTRES,AllocTRES";

  @Override
  public String usage() {
    return "[OPTION...]";
  }

  @Override
  public Getopt getopt() {
    return new Getopt(
        """
        A,accounts,account= L,allclusters X,allocations a,allusers b,brief M,cluster,clusters= delimiter= E,endtime= federation
        o,fields,format= h,help e,helpformat j,jobs= local l,long name= noconvert N,nodelist= n,noheader p,parsable P,parsable2
        r,partition= q,qos= S,starttime= s,state,states= u,uid,user= units= array
        x,associations= B,batch-script c,completion C,constraints= D,duplicates env-vars f,file= F,flags= g,gid,group= json
        i,nnodes= I,ncpus= R,reason= K,timelimit-max= k,timelimit-min= T,truncate W,wckeys= yaml""");
  }

  @Override
  public Map<String, String> refused() {
    return Stream.of(
            "associations batch-script completion constraints duplicates env-vars file flags group json nnodes ncpus reason timelimit-max timelimit-min truncate wckeys yaml"
                .split(" ", -1))
        .collect(Collectors.toMap(name -> name, _ -> "see 'candor status' and 'candor jobs'"));
  }

  @Override
  public int run(Session session, Options options) {
    Character unit =
        options
            .as("units", Sacct::unit)
            .orElse(options.has("noconvert") ? Character.valueOf('M') : null);
    Fields<AccountingFields.Row> fields = AccountingFields.of(SlurmTimes.of(session), unit);
    if (options.has("helpformat")) {
      session.print(fields.named().stream().map(Fields.Field::name).sorted().toList());
      return 0;
    }
    if (!options.operands().isEmpty()) {
      throw new SlurmError("Unknown arguments: " + String.join(" ", options.operands()));
    }
    List<String> columns =
        options.has("format")
            ? options.items("format")
            : Options.split(
                options.has("brief")
                    ? BRIEF
                    : options.has("long") ? LONG : session.variable("SACCT_FORMAT").orElse(USUAL));
    List<String> steps =
        options.items("jobs").stream().map(id -> id.replaceFirst("^[^.]*\\.?", "")).toList();
    List<AccountingFields.Row> rows =
        select(session, options).stream()
            .flatMap(record -> options.has("array") ? record.elements() : Stream.of(record))
            .flatMap(
                record ->
                    (options.has("allocations") || record.run().isEmpty()
                            ? Stream.of(false)
                            : Stream.of(false, true))
                        .map(batch -> new AccountingFields.Row(record, batch)))
            .filter(
                row ->
                    steps.isEmpty()
                        || steps.contains("")
                        || (row.batch() && steps.contains("batch")))
            .toList();
    session.print(AccountingTable.lines(fields, columns, rows, options));
    return 0;
  }

  private static char unit(String text) {
    if (!text.matches("(?i)[KMGTP].*")) {
      throw new IllegalArgumentException("it is one of K, M, G, T and P");
    }
    return Character.toUpperCase(text.charAt(0));
  }

  /** With neither ids nor a start, it is the caller's jobs of today. */
  private static List<JobRecord> select(Session session, Options options) {
    CandorClient client = session.client();
    SlurmTimes times = SlurmTimes.of(session);
    List<JobRef> refs =
        options.items("jobs").stream()
            .map(
                id ->
                    JobRef.parse(id)
                        .orElseThrow(() -> new SlurmError("Bad job/step specified: " + id)))
            .toList();
    Instant since =
        options
            .as("starttime", times::past)
            .orElse(refs.isEmpty() ? times.past("today") : Instant.EPOCH);
    Instant until =
        options
            .as("endtime", text -> text.equalsIgnoreCase("now") ? Instant.MAX : times.past(text))
            .orElse(Instant.MAX);
    JobSelection selection =
        JobSelection.of(
            new Site(client),
            refs.isEmpty() && !options.has("user", "allusers")
                ? options.then(new Options(List.of(new Options.Given("me", "", 0)), List.of()))
                : options);
    List<FoundJob> jobs =
        refs.isEmpty()
            ? new JobFinder(client).list(selection.narrow(JobFilter.ALL.period(since, null)))
            : new JobFinder(client).findAll(refs);
    Predicate<JobView> wanted = selection.ofJobs().and(job -> job.submittedAt().isBefore(until));
    return new JobRecords(client)
        .all(jobs.stream().filter(found -> wanted.test(found.job())).toList()).stream()
            .filter(selection.ofRecords())
            .filter(
                record -> !Objects.requireNonNullElse(record.end(), Instant.MAX).isBefore(since))
            .sorted(Comparator.comparingLong(record -> Long.parseLong(record.job().id())))
            .toList();
  }
}
