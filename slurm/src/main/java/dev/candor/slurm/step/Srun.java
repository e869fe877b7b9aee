package dev.candor.slurm.step;

import dev.candor.client.Step;
import dev.candor.model.job.JobState;
import dev.candor.model.task.TaskList;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.cluster.JobFinder;
import dev.candor.slurm.cluster.JobRef;
import dev.candor.slurm.command.Getopt;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmError;
import dev.candor.slurm.request.Interactive;
import dev.candor.slurm.request.JobOptionTable;
import dev.candor.slurm.request.Submitter;
import dev.candor.slurm.request.Unavailable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Runs a step. That is always done from the job's first node, which knows what other steps hold.
 * From anywhere else, srun only runs itself there.
 */
public final class Srun implements SlurmCommand {

  @Override
  public String usage() {
    return "[OPTION...] COMMAND [ARGUMENT...]";
  }

  @Override
  public Getopt getopt() {
    return JobOptionTable.SRUN;
  }

  @Override
  public Map<String, String> refused() {
    return JobOptionTable.REFUSED;
  }

  @Override
  public Options parse(List<String> typed) {

    return getopt().parseUpToCommand(typed, 0);
  }

  @Override
  public int run(Session session, Options typed) throws IOException, InterruptedException {
    if (typed.text("mpi").filter("list"::equals).isPresent()) {
      session.print(List.of("MPI plugin types are...", "\tnone", "\tpmi2", "\tpmix"));
      return 0;
    }
    check(typed);
    Options options =
        Options.ofVariables(
                session.env(),
                "SLURM_",
                "EXPORT_ENV=export LABELIO=label KILL_BAD_EXIT=kill-on-bad-exit MPI_TYPE=mpi UNBUFFEREDIO=unbuffered OPEN_MODE WAIT")
            .then(Options.ofVariables(session.env(), "SRUN_", "EXPORT_ENV=export"))
            .then(typed);
    Optional<String> job =
        typed
            .text("jobid")
            .or(() -> session.variable("SLURM_JOB_ID"))
            .or(() -> session.variable("SLURM_JOBID"));
    boolean entered = session.variable("CANDOR_BATCH_ENTERED").isPresent();
    Optional<Allocation> here =
        Allocation.here(session)
            .filter(allocation -> entered || job.equals(Optional.of(allocation.id())));
    if (job.isEmpty()) {
      return inNewJob(session, typed);
    }
    if (typed.has("test-only")) {
      throw typed
          .find("test-only")
          .orElseThrow()
          .refused("it is for a new job, and this is inside one");
    }
    if (here.isEmpty()) {
      return inJob(session, typed, job.get());
    }
    // The job that was made for this step has its time limit, and has been waited for.
    boolean own =
        session.variable("SLURM_SRUN_OWNS_JOB").isPresent() && entered && !typed.has("jobid");
    return new StepRun(
            session,
            here.get(),
            own
                ? options.without(
                    "time", "nodelist", "nodefile", "exclude", "constraint", "spread-job")
                : options)
        .run();
  }

  private static void check(Options typed) {
    if (typed.operands().isEmpty() && !typed.has("test-only")) {
      throw new SlurmError(SlurmError.Form.BARE, "srun: fatal: No command given to execute.", 0);
    }
    if (typed.operands().contains(":")) {
      throw new SlurmError("Candor takes no heterogeneous steps; use --multi-prog");
    }
    for (String name : List.of("cpu-bind", "mem-bind")) {
      typed
          .find(name)
          .filter(option -> option.value().matches(".*(map|mask)_.*"))
          .ifPresent(
              option -> {
                throw option.refused("Candor gives shares of a node, and no cores by number");
              });
    }
  }

  private int inNewJob(Session session, Options typed) throws InterruptedException {
    Options options =
        JobOptionTable.ofVariables(session.env(), "SLURM_")
            .without("export", "output", "error", "input")
            .then(Options.ofVariables(session.env(), "SLURM_", "NNODES=nodes JOB_NUM_NODES=nodes"))
            .then(StepRequest.inherited(typed, session.env()))
            .then(typed);
    String program = typed.operands().isEmpty() ? "srun" : typed.operands().getFirst();
    boolean terminal = typed.has("pty") && session.hasTerminal();
    try {
      if (typed.has("test-only")) {
        return new Submitter(session)
            .forecast("srun", Interactive.request(session, options, program));
      }
      // A job inherits none of Slurm's variables, though some are options of the step.
      Map<String, String> env = slurmVariables(session);
      env.put("SLURM_SRUN_OWNS_JOB", "yes");
      try (Interactive job = new Interactive(session, "srun", options, program);
          Step step = job.enter(again(typed), env, terminal)) {
        return new Entrance(session).attach(step, terminal);
      }
    } catch (Unavailable fault) {
      throw fault.after("Unable to allocate resources");
    }
  }

  private List<String> again(Options typed) {
    return Stream.concat(Stream.of("srun"), getopt().write(typed).stream()).toList();
  }

  private static Map<String, String> slurmVariables(Session session) {
    Map<String, String> env = new TreeMap<>(session.env());
    env.keySet().removeIf(name -> !name.startsWith("SLURM_") || name.equals("SLURM_SRUN_OWNS_JOB"));
    return env;
  }

  private int inJob(Session session, Options typed, String id) throws InterruptedException {
    FoundJob found =
        JobRef.parse(id)
            .flatMap(ref -> new JobFinder(session.client()).find(ref).stream().findFirst())
            .orElseThrow(
                () ->
                    new SlurmError(
                        "Unable to confirm allocation for job %s: Invalid job id specified"
                            .formatted(id)));
    if (found.job().state() != JobState.RUNNING || !found.isSlurms()) {
      throw new SlurmError(
          "Unable to confirm allocation for job %s: %s"
              .formatted(
                  id,
                  found.job().state().hasEnded()
                      ? "Job/step already completing or completed"
                      : found.job().state() == JobState.WAITING
                          ? "Job is pending execution"
                          : "it is another user's, or did not come from Slurm's commands; see 'candor exec'"));
    }
    TaskList tasks = Objects.requireNonNullElseGet(found.tasks(), found.job()::taskNumbers);
    Map<String, String> env = new TreeMap<>(session.inheritance(true).env());
    // Inside another job, Slurm's variables speak of that one.
    if (session.variable("SLURM_JOB_ID").filter(own -> !own.equals(id)).isEmpty()) {
      env.putAll(slurmVariables(session));
    }
    List<String> command =
        Stream.concat(
                Stream.of(FoundJob.SUPERVISOR, "--run"),
                Entrance.asCaller(session, session.folder(), again(typed)).stream())
            .toList();
    // An array's own id is that of its last element.
    return new Entrance(session)
        .run(
            found.job().id(),
            found.isArray() ? tasks.get(tasks.size() - 1) : 0,
            command,
            env,
            typed.has("pty") && session.hasTerminal());
  }
}
