package dev.candor.slurm.control;

import dev.candor.client.CandorClient;
import dev.candor.client.RefusedException;
import dev.candor.model.job.JobState;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Words;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.cluster.JobFinder;
import dev.candor.slurm.cluster.JobRef;
import dev.candor.slurm.command.Getopt;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmError;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Shows and steers jobs and nodes. */
public final class Scontrol implements SlurmCommand {
  private static final List<String> VERBS =
      List.of(
          "show",
          "hold",
          "uhold",
          "release",
          "requeue",
          "requeuehold",
          "update",
          "ping",
          "version");

  @Override
  public String usage() {
    return "[OPTION...] " + String.join("|", VERBS) + " ...";
  }

  @Override
  public Getopt getopt() {
    return new Getopt(
        "a,all M,cluster,clusters= d,details federation h,help hide local o,oneliner Q,quiet json yaml");
  }

  @Override
  public Map<String, String> refused() {
    return Map.of(
        "json", "Candor's own commands have --json", "yaml", "Candor's own commands have --json");
  }

  /** The first of the words that starts as typed. */
  static String complete(String typed, List<String> words) {
    return words.stream()
        .filter(word -> !typed.isEmpty() && word.startsWith(typed.toLowerCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow(
            () ->
                SlurmError.bare(
                    "invalid keyword: %s; Candor has %s".formatted(typed, Words.list(words))));
  }

  @Override
  public int run(Session session, Options options) throws InterruptedException {
    List<String> words = options.operands();
    String verb = complete(words.isEmpty() ? "" : words.getFirst(), VERBS);
    List<String> rest = words.subList(1, words.size());
    if (rest.isEmpty() && !verb.matches("ping|version")) {
      throw SlurmError.bare("too few arguments for keyword:" + verb);
    }
    int code = 0;
    switch (verb) {
      case "version" -> session.print("slurm " + VERSION);
      case "ping" -> {
        session.client().whoami();
        session.print("Slurmctld(primary) at %s is UP".formatted(CLUSTER));
      }
      case "update" -> Update.of(session, rest).run();
      case "show" -> {
        String[] sides = String.join(" ", rest).split("[ =]", 2);
        new Show(session, options).run(sides[0], sides.length == 2 ? sides[1] : "");
      }
      default -> {
        for (String id :
            rest.stream()
                .flatMap(list -> Options.split(list.replaceFirst("(?i)^job(id)?=", "")).stream())
                .toList()) {
          try {
            steer(session, verb, id);
          } catch (SlurmError error) {
            code = error.report(session, "scontrol");
          } catch (RefusedException refusal) {
            code = new SlurmError(refusal.getMessage()).report(session, "scontrol");
          }
        }
      }
    }
    return code;
  }

  /**
   * A script that asks for its own requeue has saved its work, so that outlasts a server's restart.
   */
  private static void steer(Session session, String verb, String id) throws InterruptedException {
    CandorClient client = session.client();
    boolean requeues = verb.startsWith("requeue");
    List<FoundJob> all =
        unlessEnded(requeues ? session.patiently(() -> find(session, id)) : find(session, id));
    List<FoundJob> running =
        all.stream().filter(found -> found.job().state() == JobState.RUNNING).toList();
    if (requeues && running.isEmpty()) {
      throw SlurmError.bare(
          (all.getFirst().job().state().hasEnded()
                  ? "Job has already finished for job %s; see 'candor retry'"
                  : "Job is pending execution for job %s")
              .formatted(id));
    }
    for (FoundJob found : requeues ? running : all) {
      if (verb.endsWith("hold")) {
        client.hold(whole(found, id).job().id());
      }
      if (verb.equals("release")) {
        client.release(whole(found, id).job().id());
      }
      if (requeues) {
        // Its own task is stopped at once, and the script should see this succeed.
        session.onSignal("TERM", () -> {});
        session.patiently(() -> client.requeue(found.job().id(), found.tasks()));
      }
    }
  }

  /** Of an array's gangs, those that are live. If none is, one is left for the refusal. */
  static List<FoundJob> unlessEnded(List<FoundJob> all) {
    List<FoundJob> live = all.stream().filter(found -> !found.job().state().hasEnded()).toList();
    return live.isEmpty() ? all.subList(0, 1) : live;
  }

  static List<FoundJob> find(Session session, String id) {
    return JobRef.parse(id)
        .map(new JobFinder(session.client())::find)
        .filter(found -> !found.isEmpty())
        .orElseThrow(() -> SlurmError.bare("Invalid job id specified for job " + id));
  }

  static FoundJob whole(FoundJob found, String id) {
    TaskList tasks = found.tasks();
    if (tasks != null && tasks.size() < found.job().tasks().total()) {
      throw SlurmError.bare(
          "Requested operation is presently disabled for job %s: an array is held or changed only as a whole"
              .formatted(id));
    }
    return found;
  }
}
