package dev.candor.scheduler.control;

import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobCause;
import dev.candor.model.state.PassedOver;
import dev.candor.model.text.Words;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.state.Cluster;
import dev.candor.scheduler.verdict.Judge;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Keeps a job off the nodes that lack its folder or account, and fails what has no node left. */
record NodeExclusions(Cluster cluster, Judge judge) {

  private static final int NAMED_NODES = 5;

  /** Where every port is taken, or no kubelet will have it, a task must fail at last. */
  private static final int MOST_PASSES = 100;

  /** Whether the end costs the task nothing, since it never began and may do better next time. */
  boolean passesOver(ActiveTask task, String node, Outcome outcome) {
    Missing missing = outcome.missing();
    if (missing == null
        || outcome.termination() != Termination.LAUNCH_FAILED
        || (!missing.lasts() && task.passes() >= MOST_PASSES)) {
      return false;
    }
    ActiveJob job = task.job();
    task.countPass();
    if (missing.lasts() && !job.demand(task.group()).key().passedOver().contains(node)) {
      job.passOver(new PassedOver(task.group(), node, missing, null));
      cluster.claims().removeAll(cluster.claims().of(job));
      cluster.rebind(job);
    }
    return true;
  }

  /** A node that is down or drained still counts, since it may come back with what is needed. */
  void failStranded(ActiveJob job) {
    if (job.passedOver().isEmpty() || job.tasks().waiting() == 0) {
      return;
    }
    judge.avoidances().review(job);
    for (Ask ask : job.asks(job.tasks()::hasWaiting)) {
      Set<Integer> groups = ask.needs().stream().map(Need::group).collect(Collectors.toSet());
      List<PassedOver> passes =
          job.passedOver().stream()
              .filter(pass -> pass.missing() != null && groups.contains(pass.group()))
              .toList();
      if (!passes.isEmpty() && !ask.fitsSuitable()) {
        cluster.claims().removeAll(cluster.claims().of(job));
        groups.forEach(group -> failWaiting(job, group));
        job.noteFailure(new JobCause(failure(job, passes), Termination.LAUNCH_FAILED, null));
      }
    }
  }

  private void failWaiting(ActiveJob job, int group) {
    job.tasks().failUnbegun(group);
    for (ActiveTask task : List.copyOf(job.tasks().unfinished())) {
      if (task.group() == group && task.attempt() == null) {
        cluster.jobs().cancelRetry(task);
        task.moveTo(ActiveTask.State.FINISHED);
        cluster.outbox().saveLater(task);
        job.tasks().countFailures(1);
      }
    }
  }

  private static String failure(ActiveJob job, List<PassedOver> passes) {
    String user = job.job().user();
    StringJoiner text =
        new StringJoiner(
            "; ",
            job.startsAsOne() ? "too few nodes can run its gang: " : "no node can run it: ",
            " (" + Termination.LAUNCH_FAILED.code() + ")");
    for (Missing missing : List.of(Missing.FOLDER, Missing.ACCOUNT)) {
      List<PassedOver> alike = passes.stream().filter(pass -> pass.missing() == missing).toList();
      if (!alike.isEmpty()) {
        String nodes =
            Words.list(
                alike.stream().map(PassedOver::node).distinct().sorted().toList(), NAMED_NODES);
        text.add(
            missing == Missing.FOLDER
                ? "the folder \"%s\" is missing or closed to %s on %s; use a folder that the nodes share, or submit with --scratch"
                    .formatted(folder(job, alike.getFirst().group()), user, nodes)
                : user.equals("root")
                    ? "only an admin's tasks may run as root on %s; submit from your own account, or log in with an admin's token"
                        .formatted(nodes)
                    : "%s has no account that the agent may use on %s; ask an admin for one, with an agent that runs as root or has --any-user"
                        .formatted(user, nodes));
      }
    }
    return text.toString();
  }

  private static String folder(ActiveJob job, int group) {
    String own = Objects.requireNonNullElse(job.job().submitter().folder(), "");
    String workdir = job.spec().groups().get(group).workdir();
    if (workdir == null) {
      return Words.printable(own);
    }
    return Words.printable(workdir.startsWith("/") ? workdir : own + "/" + workdir);
  }
}
