package dev.candor.slurm.control;

import static java.util.Objects.requireNonNull;

import dev.candor.client.CandorClient;
import dev.candor.client.RefusedException;
import dev.candor.client.Step;
import dev.candor.model.api.JobView;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskList;
import dev.candor.model.task.TaskSignal;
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
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cancels or signals jobs. */
public final class Scancel implements SlurmCommand {
  @Override
  public String usage() {
    return "[OPTION...] [JOB[_ELEMENT][.STEP]...]";
  }

  @Override
  public Getopt getopt() {
    return new Getopt(
        """
        A,account= b,batch M,cluster,clusters= ctld f,full H,hurry i,interactive n,jobname,name= me w,nodelist= p,partition=
        q,qos= Q,quiet R,reservation= sibling= s,signal= t,state,states= u,user= wckey=""");
  }

  @Override
  public Map<String, String> refused() {
    return Map.of(
        "interactive",
        "list the jobs with squeue first",
        "reservation",
        "no job belongs to a window; choose by --user or --nodelist",
        "sibling",
        "a job is in one cluster",
        "wckey",
        "Candor keeps no wckeys");
  }

  @Override
  public int run(Session session, Options options) throws InterruptedException {
    List<JobRef> refs =
        options.operands().stream()
            .flatMap(list -> Options.split(list).stream())
            .map(id -> JobRef.parse(id).orElseThrow(() -> new SlurmError("Invalid job id " + id)))
            .toList();
    if (refs.isEmpty()
        && Stream.of("account", "name", "nodelist", "partition", "qos", "states", "user")
            .allMatch(name -> options.items(name).isEmpty())
        && !options.has("me")) {
      throw new SlurmError("No job identification provided");
    }
    Optional<TaskSignal> signal = options.as("signal", TaskSignal::parse);
    JobFinder finder = new JobFinder(session.client());
    JobSelection selection = JobSelection.of(new Site(session.client()), options);
    List<Map.Entry<FoundJob, String>> targets = new ArrayList<>();
    (refs.isEmpty()
            ? finder.list(selection.narrow(JobFinder.live()))
            : finder.findAll(refs.stream().filter(ref -> ref.step() == null).toList()))
        .forEach(found -> targets.add(Map.entry(found, "")));
    refs.stream()
        .filter(ref -> ref.step() != null)
        .forEach(
            ref ->
                finder
                    .find(ref)
                    .forEach(found -> targets.add(Map.entry(found, requireNonNull(ref.step())))));
    // Later jobs go first, or the end of one would start another that is about to be cancelled.
    targets.sort(Comparator.comparingLong(target -> -Long.parseLong(target.getKey().job().id())));
    Predicate<JobView> wanted = selection.ofJobs().and(job -> !job.state().hasEnded());
    int code = 0;
    for (Map.Entry<FoundJob, String> target :
        targets.stream().filter(each -> wanted.test(each.getKey().job())).toList()) {
      try {
        code =
            Math.max(
                code, act(session, options, selection, target.getKey(), target.getValue(), signal));
      } catch (RefusedException refusal) {
        // A filter also matches other users' jobs, which Slurm passes by.
        boolean forbidden = refusal.problem().status() == HttpURLConnection.HTTP_FORBIDDEN;
        if (!forbidden || !refs.isEmpty() || options.has("user")) {
          session.tell(
              "scancel: error: Kill job error on job id %s: %s"
                  .formatted(
                      target.getKey().job().id(),
                      forbidden ? "Access/permission denied" : refusal.getMessage()));
          code = 1;
        }
      }
    }
    return code;
  }

  /** Gives the exit code. A job that cannot take the signal keeps it from no other. */
  private static int act(
      Session session,
      Options options,
      JobSelection selection,
      FoundJob found,
      String step,
      Optional<TaskSignal> signal)
      throws InterruptedException {
    CandorClient client = session.client();
    boolean cancels = step.isEmpty() && signal.filter(named -> named != TaskSignal.KILL).isEmpty();
    if (cancels && !options.has("states", "nodelist")) {
      cancel(client, found.job().id(), found.tasks());
      return 0;
    }
    List<JobRecord> records =
        new JobRecords(client).live(List.of(found)).stream().filter(selection.ofRecords()).toList();
    if (cancels) {
      if (!records.isEmpty()) {
        cancel(client, found.job().id(), found.isArray() ? tasksOf(records) : null);
      }
      return 0;
    }
    String whom =
        !step.isEmpty()
            ? step
            : options.has("full") ? "all" : options.has("batch") ? "batch" : "steps";
    int code = 0;
    for (JobRecord record : records) {
      try {
        send(client, found, record, signal.orElse(TaskSignal.KILL), whom);
      } catch (SlurmError error) {
        code = error.report(session, "scancel");
      }
    }
    return code;
  }

  private static TaskList tasksOf(List<JobRecord> elements) {
    return TaskList.of(
        elements.stream()
            .flatMapToInt(record -> requireNonNull(record.tasks()).numbers())
            .sorted());
  }

  private static void cancel(CandorClient client, String job, @Nullable TaskList tasks) {
    var _ = tasks == null ? client.cancel(job) : client.cancel(job, tasks);
  }

  /** The supervisor knows the script and the steps. */
  private static void send(
      CandorClient client, FoundJob found, JobRecord record, TaskSignal signal, String whom)
      throws InterruptedException {
    if (record.run().isEmpty()) {
      throw new SlurmError(
          "Kill job error on job id %s: Job is pending execution".formatted(record.id()));
    }
    if (!found.isSlurms()) {
      client.signal(found.job().id(), signal, record.tasks());
      return;
    }
    try (Step step = client.step(found.job().id(), record.run().getFirst().task())) {
      step.send(
          StepMessage.Open.exec(List.of(FoundJob.SUPERVISOR, "--signal", signal.name(), whom)));
      StepMessage message = step.receive();
      while (!(message instanceof StepMessage.Ended end)) {
        message = step.receive();
      }
      // A job that the signal has ended takes this step along.
      if (Objects.equals(end.exitCode(), 1) && whom.matches("\\d+")) {
        throw new SlurmError(
            "Kill job error on job step id %s.%s: Invalid job id specified"
                .formatted(record.id(), whom));
      }
      if (end.exitCode() == null
          && end.signal() == null
          && !client.awaitJob(found.job().id(), Duration.ofSeconds(1)).value().state().hasEnded()) {
        throw new SlurmError(
            "Kill job error on job id %s: %s".formatted(record.id(), end.message()));
      }
    }
  }
}
