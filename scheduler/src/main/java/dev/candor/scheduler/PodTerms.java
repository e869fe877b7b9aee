package dev.candor.scheduler;

import dev.candor.model.job.Constraints;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobSpec;
import dev.candor.model.node.TaskRuntime;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.scheduler.state.Cluster;

/** What a submitted task cannot ask for if it is to run as a pod. */
final class PodTerms {
  private PodTerms() {}

  static void check(Cluster cluster, JobSpec spec, int index) {
    Lifecycle lifecycle = Lifecycle.of(spec);
    for (GroupSpec group : spec.groups()) {
      if (lifecycle.ownsTasks()
          && cluster.inventory().runtimeOf(lifecycle, group) == TaskRuntime.POD) {
        check(spec, group, index);
      }
    }
  }

  private static void check(JobSpec spec, GroupSpec group, int index) {
    if (spec.options().output() != null) {
      throw refusal(index, "output", "cannot write to a file on its node; leave this out");
    }
    if (spec.options().launcher()) {
      throw refusal(
          index, "launcher", "cannot start anything in the pod of another task; leave this out");
    }
    String workdir = group.workdir();
    if (workdir != null && !workdir.startsWith("/")) {
      throw refusal(
          index, "workdir", "does not have your folder; give a path in the image, from /");
    }
    if (group.env().containsKey("NVIDIA_VISIBLE_DEVICES")) {
      throw refusal(
          index, "env", "sees the GPUs that it asks for; leave NVIDIA_VISIBLE_DEVICES out");
    }
    for (String resource : group.resources().withoutZeros().names()) {
      if (Constraints.isClaimed(resource)) {
        throw refusal(
            index,
            "resources",
            "gets %s only through a Kubernetes resource claim; write the pod yourself"
                .formatted(resource));
      }
    }
  }

  private static Refusal refusal(int index, String key, String cause) {
    return new Refusal(
        Refusal.Kind.INVALID, index, key, "a task with an image is a pod here, and " + cause);
  }
}
