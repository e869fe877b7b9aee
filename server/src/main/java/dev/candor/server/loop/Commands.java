package dev.candor.server.loop;

import dev.candor.model.api.ConfigView;
import dev.candor.model.api.NodeView;
import dev.candor.model.config.Config;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.scheduler.Inspector;
import dev.candor.store.Submission;
import dev.candor.store.Write;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** All that can be asked of the loop. A reply tells how things stand after the pass. */
public final class Commands {

  private Commands() {}

  public static <T> Command<T> read(Function<Inspector, T> reading) {
    return (_, _) -> reading;
  }

  public static Command<Write> write(Write write) {
    return (cluster, _) -> {
      cluster.write(write);
      return _ -> write;
    };
  }

  /**
   * Submits jobs, and replies with their ids and what is known of those still live.
   *
   * @param ended the final states of the jobs in {@code after} that are no longer live
   * @param memo what to remember of the submit, given the ids
   */
  public static Command<Admission> submit(
      List<JobSpec> specs,
      Submitter submitter,
      Map<Long, JobState> ended,
      Function<List<Long>, Optional<Submission>> memo) {
    return (cluster, now) -> {
      List<Long> ids =
          cluster.scheduler().submit(specs, submitter, ended, now).stream().map(Job::id).toList();
      memo.apply(ids).map(Write.Submitted::new).ifPresent(cluster::write);
      return inspector -> Admission.of(ids, inspector);
    };
  }

  public static Command<Optional<JobStatus>> cancel(long job, String by) {
    return (cluster, now) -> {
      cluster.scheduler().cancel(job, by, now);
      return inspector -> inspector.status(job);
    };
  }

  public static Command<Optional<JobStatus>> hold(long job, String by) {
    return (cluster, now) -> {
      cluster.scheduler().hold(job, by, now);
      return inspector -> inspector.status(job);
    };
  }

  public static Command<Optional<JobStatus>> release(long job) {
    return (cluster, now) -> {
      cluster.scheduler().release(job, now);
      return inspector -> inspector.status(job);
    };
  }

  public static Command<NodeView> drain(String node, String by) {
    return (cluster, now) -> {
      cluster.scheduler().drain(node, null, by, now);
      return inspector -> view(node, inspector);
    };
  }

  public static Command<NodeView> resume(String node, String by) {
    return (cluster, now) -> {
      cluster.scheduler().resume(node, by, now);
      return inspector -> view(node, inspector);
    };
  }

  private static NodeView view(String node, Inspector inspector) {
    return inspector.nodes().stream()
        .filter(view -> view.name().equals(node))
        .findFirst()
        .orElseThrow();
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

  /** Replies whether the agent is welcome. Either way, it is told through the link. */
  public static Command<Boolean> hello(AgentLink link, Greeting greeting) {
    return (cluster, now) -> {
      boolean welcome = cluster.roster().hello(link, greeting, now);
      return _ -> welcome;
    };
  }

  /** Replies whether the link was still the node's own. */
  public static Command<Boolean> goodbye(AgentLink link, String node) {
    return (cluster, now) -> {
      boolean heard = cluster.roster().goodbye(link, node, now);
      return _ -> heard;
    };
  }

  /** Replies whether the link is still the node's own. */
  public static Command<Boolean> report(AgentLink link, String node, AgentMessage.Report report) {
    return (cluster, now) -> {
      boolean heard = cluster.roster().report(link, node, report, now);
      return _ -> heard;
    };
  }
}
