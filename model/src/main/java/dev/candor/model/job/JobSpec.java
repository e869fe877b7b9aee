package dev.candor.model.job;

import dev.candor.model.pod.Application;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A job as its file describes it. Tasks are numbered from 0 through the groups in order.
 *
 * @param queue null leaves the choice to the placement rules
 * @param after job ids, or names of jobs in the same file
 * @param application set for an open job, whose tasks are numbered as they come, whatever their
 *     group
 */
public record JobSpec(
    String name,
    @Nullable String queue,
    List<GroupSpec> groups,
    List<String> after,
    SortedMap<String, String> labels,
    JobOptions options,
    @Nullable Application application) {

  public int taskCount() {
    return firstTask(groups.size());
  }

  /** The number of the first task of the group at this index. */
  public int firstTask(int group) {
    int first = 0;
    for (int i = 0; i < group; i++) {
      first += groups.get(i).count();
    }
    return first;
  }

  /** The index of the group that holds this task. */
  public int groupIndex(int task) {
    int index = 0;
    for (int end = groups.getFirst().count(); end <= task; end += groups.get(index).count()) {
      index++;
    }
    return index;
  }

  public GroupSpec group(int task) {
    return groups.get(groupIndex(task));
  }

  public JobSpec withGroups(List<GroupSpec> groups) {
    return new JobSpec(name, queue, groups, after, labels, options, application);
  }

  public JobSpec withOptions(JobOptions options) {
    return new JobSpec(name, queue, groups, after, labels, options, application);
  }

  public JobSpec withNameAndAfter(String name, List<String> after) {
    return new JobSpec(name, queue, groups, after, labels, options, application);
  }

  public JobSpec withApplication(Application application) {
    return new JobSpec(name, queue, groups, after, labels, options, application);
  }

  /** Whether any task is given the submitter's variables. A container never is. */
  public boolean inheritsEnv() {
    return !options.cleanEnv() && groups.stream().anyMatch(group -> group.image() == null);
  }
}
