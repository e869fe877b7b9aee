package dev.candor.server.loop;

import dev.candor.model.api.ConfigView;
import dev.candor.model.api.NodeView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import dev.candor.model.attempt.UseSample;
import dev.candor.model.config.Config;
import dev.candor.model.history.ChangeView;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.state.EndedJob;
import dev.candor.model.window.Window;
import dev.candor.model.window.WindowRequest;
import dev.candor.model.window.WindowView;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Scheduler;
import dev.candor.server.backlog.JobFootprint;
import dev.candor.store.Submission;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that can be asked of the loop, beside the {@link JobCommands}. A reply tells how things stand
 * after the pass.
 */
public final class Commands {

  private Commands() {}

  public static <T> Command<T> read(Function<Inspector, T> reading) {
    return (_, _) -> reading;
  }

  public static Command<Write> write(Write write, ChangeView... notes) {
    return (cluster, _) -> {
      cluster.write(write);
      Stream.of(notes).map(Write.Changed::new).forEach(cluster::write);
      return _ -> write;
    };
  }

  /**
   * Submits jobs, and replies with their ids and what is known of those still live.
   *
   * @param ended the jobs that they depend on and that are no longer live
   * @param memo what to remember of the submit, given the ids
   */
  public static Command<SubmittedJobs> submit(
      List<JobSpec> specs,
      Submitter submitter,
      @Nullable Inheritance inheritance,
      Map<Long, EndedJob> ended,
      Function<List<Long>, Optional<Submission>> memo) {
    long bytes = JobFootprint.of(specs, submitter, inheritance);
    return (cluster, now) -> {
      cluster.backlog().check(submitter.user(), bytes);
      Scheduler scheduler = cluster.scheduler();
      if (inheritance != null && inheritance.stdin()) {
        cluster.checkStdin(specs);
      }
      cluster.notifier().check(specs, scheduler.inspect(now).person(submitter.user()));
      List<Job> jobs =
          inheritance == null
              ? scheduler.submit(specs, submitter, ended, now)
              : cluster
                  .inheritances()
                  .share(
                      inheritance,
                      id -> scheduler.submit(specs, submitter.withInheritance(id), ended, now));
      jobs.forEach(cluster.backlog()::add);
      cluster.adminRights().submitted(submitter);
      List<Long> ids = jobs.stream().map(Job::id).toList();
      memo.apply(ids).map(Write.Submitted::new).ifPresent(cluster::write);
      return inspector -> SubmittedJobs.of(ids, inspector);
    };
  }

  /** Refuses as a submit would for want of memory. */
  public static Command<Long> checkRoom(
      List<JobSpec> specs, Submitter submitter, @Nullable Inheritance inheritance) {
    long bytes = JobFootprint.of(specs, submitter, inheritance);
    return (cluster, _) -> {
      cluster.backlog().check(submitter.user(), bytes);
      return _ -> bytes;
    };
  }

  public static Command<Long> skipJobIds(long last) {
    return (cluster, _) -> {
      cluster.scheduler().skipJobIds(last);
      return _ -> last;
    };
  }

  /** Says who the federation's admins are now. */
  public static Command<Set<String>> federationAdmins(Set<String> users) {
    return (cluster, _) -> {
      cluster.adminRights().setFederationAdmins(users);
      return _ -> users;
    };
  }

  /** Who submitted the job of this attempt, if that runs on this node. */
  public static Command<Optional<Submitter>> submitterOf(AttemptId id, String node) {
    return (cluster, _) ->
        inspector ->
            inspector
                .attempt(id)
                .filter(live -> live.attempt().node().equals(node))
                .flatMap(_ -> cluster.scheduler().liveJob(id.job()))
                .map(Job::submitter);
  }

  /** What the running attempts have used so far. */
  public static Command<Map<AttemptId, Usage>> usage(List<AttemptId> attempts) {
    return (cluster, _) -> _ -> cluster.agents().attempts().usage(attempts);
  }

  /** When each of the job's running tasks that is past its time limit reached that. */
  public static Command<Map<Integer, Long>> overdue(long job) {
    return (cluster, now) ->
        _ -> cluster.agents().attempts().overdue(cluster.scheduler().inspect(now), job, now);
  }

  public static Command<Map<Long, List<UseSample>>> useSamples(AttemptId attempt) {
    return (cluster, now) -> _ -> cluster.agents().attempts().samples(attempt, now);
  }

  public static Command<Map<AttemptId, Usage>> usage() {
    return (cluster, _) -> _ -> cluster.agents().attempts().usage();
  }

  /** Replies false, and does nothing, while the last output of an idle node is being copied. */
  public static Command<Boolean> removeNode(String node, String by, BooleanSupplier copying) {
    return (cluster, now) -> {
      if (copying.getAsBoolean() && cluster.scheduler().inspect(now).attemptsOn(node).isEmpty()) {
        return _ -> false;
      }
      cluster.removeNode(node, by, now);
      cluster.note(now, by, ChangeView.Subject.NODE, node, "removed");
      return _ -> true;
    };
  }

  public static Command<Optional<NodeView>> drain(
      String node, @Nullable Duration within, @Nullable String reason, String by) {
    return (cluster, now) -> {
      cluster.scheduler().drain(node, within, reason, by, now);
      cluster.note(
          now,
          by,
          ChangeView.Subject.NODE,
          node,
          reason == null ? "drained" : "drained: " + reason);
      return inspector -> inspector.nodeView(node);
    };
  }

  public static Command<Optional<NodeView>> resume(String node, String by) {
    return (cluster, now) -> {
      cluster.scheduler().resume(node, by, now);
      cluster.note(now, by, ChangeView.Subject.NODE, node, "resumed");
      return inspector -> inspector.nodeView(node);
    };
  }

  public static Command<WindowView> addWindow(
      WindowRequest request, List<String> warnings, String by) {
    return (cluster, now) -> {
      Window window = cluster.scheduler().windows(now).add(request, by);
      cluster.note(now, by, ChangeView.Subject.WINDOW, window.id(), "added");
      return _ -> WindowView.of(window, window.addedAt(), warnings);
    };
  }

  /** Replies with nothing if no such window is open or to come. */
  public static Command<Optional<WindowView>> removeWindow(String id, String by) {
    return (cluster, now) -> {
      Optional<Window> removed = cluster.scheduler().windows(now).remove(id);
      removed.ifPresent(_ -> cluster.note(now, by, ChangeView.Subject.WINDOW, id, "removed"));
      return _ -> removed.map(window -> WindowView.of(window, window.end()));
    };
  }

  /** The id that the cluster was given when it was founded. */
  public static Command<String> identity() {
    return (cluster, _) -> _ -> cluster.id();
  }

  public static Command<ConfigView> config() {
    return (cluster, _) -> _ -> cluster.config();
  }

  public static Command<ConfigView> configure(String text, Config config, String by) {
    return (cluster, now) -> {
      ConfigView applied = cluster.configure(text, config, by, now);
      return _ -> applied;
    };
  }

  /** The same, unless somebody has applied one within so many milliseconds before the turn. */
  public static Command<ConfigView> configureUnlessNewer(
      String text, Config config, String by, LongSupplier age) {
    return (cluster, now) -> {
      ConfigView stored = cluster.config();
      boolean newer =
          stored.version() > 0 && stored.appliedAt().toEpochMilli() > now - age.getAsLong();
      return (newer ? config() : configure(text, config, by)).apply(cluster, now);
    };
  }

  /** Replies whether the agent is welcome. Either way, it is told through the link. */
  public static Command<Boolean> hello(AgentLink link, AgentHello greeting) {
    return (cluster, now) -> {
      boolean welcome = cluster.agents().hello(link, greeting, now);
      return _ -> welcome;
    };
  }

  /** Replies whether the link was still the node's own. */
  public static Command<Boolean> goodbye(AgentLink link, String node) {
    return (cluster, now) -> {
      boolean heard = cluster.agents().goodbye(link, node, now);
      return _ -> heard;
    };
  }

  /** Replies whether the link is still the node's own. */
  public static Command<Boolean> report(AgentLink link, String node, AgentMessage.Report report) {
    return (cluster, now) -> {
      boolean heard = cluster.agents().report(link, node, report, now);
      return _ -> heard;
    };
  }

  /** Confirms reported results whose output has been stored, and replies likewise. */
  public static Command<Boolean> copied(AgentLink link, String node, List<AttemptId> attempts) {
    return (cluster, _) -> {
      boolean heard = cluster.agents().copied(link, node, attempts);
      return _ -> heard;
    };
  }
}
