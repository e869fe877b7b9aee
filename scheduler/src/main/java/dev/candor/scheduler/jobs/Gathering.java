package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.job.GroupSpec;
import dev.candor.model.pod.Application;
import java.util.List;
import java.util.stream.Stream;

/**
 * The gang of an open job that has not started: which of its pods, and which stand-ins, start as
 * one.
 */
public final class Gathering {
  private Gathering() {}

  /** By group. There is at least one pod among them, even if it is no member. */
  static int[] members(ActiveJob job) {
    Application application = job.application();
    int[] members = new int[job.spec().groups().size()];
    for (int part = 0; part < application.places().size(); part++) {
      members[part] = application.places().get(part);
    }
    int taken = 0;
    List<ActiveTask> able = able(job).toList();
    for (ActiveTask task : able) {
      int part = partOf(job, task.group);
      if (part < 0 ? taken < application.quorum() : members[part] > 0) {
        members[task.group]++;
        taken++;
        if (part >= 0) {
          members[part]--;
        }
      }
    }
    if (taken == 0 && !job.tasks.isEmpty()) {
      members[(able.isEmpty() ? job.tasks.values() : able).iterator().next().group]++;
    }
    return members;
  }

  /** The group of the stand-ins whose places this group's pods take, or -1. */
  static int partOf(ActiveJob job, int group) {
    List<GroupSpec> groups = job.spec().groups();
    for (int part = 0; part < job.application().places().size(); part++) {
      if (groups.get(part).name().equals(groups.get(group).name())) {
        return part;
      }
    }
    return -1;
  }

  /** The waiting tasks that nothing of their own keeps back. */
  static Stream<ActiveTask> able(ActiveJob job) {
    return job.tasks.values().stream()
        .filter(
            task -> task.state == ActiveTask.State.READY || task.state == ActiveTask.State.CLAIMED)
        .filter(task -> requireNonNull(task.spec().constraints()).block() == null);
  }

  static boolean isIncomplete(ActiveJob job) {
    return job.isGathering()
        && job.application().quorum() > 1
        && able(job).count() < job.application().quorum();
  }

  public static String describe(ActiveJob job) {
    if (job.application().quorum() == Application.UNKNOWN_QUORUM) {
      return "its PodGroup does not exist, so the size of its gang is not known";
    }
    long able = able(job).count();
    long blocked = job.tasks.size() - able;
    return "its gang needs %s pods, and has %s%s"
        .formatted(
            job.application().quorum(),
            able,
            blocked == 0 ? "" : " besides " + blocked + " that cannot start yet");
  }
}
