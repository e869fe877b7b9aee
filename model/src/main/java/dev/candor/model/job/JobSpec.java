package dev.candor.model.job;

import dev.candor.model.pod.Application;
import dev.candor.model.task.TaskList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A job as its file describes it. Its tasks take their numbers through the groups in order.
 *
 * @param queue null leaves the choice to the placement rules
 * @param application set for an open job, whose tasks are numbered as they come, whatever their
 *     group
 */
public record JobSpec(
    String name,
    @Nullable String queue,
    List<GroupSpec> groups,
    List<Dependency> after,
    SortedMap<String, String> labels,
    JobOptions options,
    @Nullable Application application) {

  /** How many run. */
  public int taskCount() {
    TaskList only = options.only();
    return only == null ? countBefore(groups.size()) : only.size();
  }

  /** The numbers of those that run. */
  public TaskList tasks() {
    return options.tasks(countBefore(groups.size()));
  }

  /** With those that {@code only} leaves out. */
  public TaskList allTasks() {
    return Objects.requireNonNullElseGet(
        options.indexes(), () -> TaskList.ofCount(countBefore(groups.size())));
  }

  /** The number of the task at this position of {@link #tasks}. */
  public int taskAt(int position) {
    return isPlainlyNumbered() ? position : tasks().get(position);
  }

  /** How many of {@link #tasks} are below this number, which for one of them is its position. */
  public int positionOf(int task) {
    return isPlainlyNumbered() ? Math.min(task, taskCount()) : tasks().countBelow(task);
  }

  private boolean isPlainlyNumbered() {
    return options.only() == null && options.indexes() == null;
  }

  /**
   * The position of the first task of the group at this index; past the last group, their count.
   */
  public int firstPosition(int group) {
    TaskList only = options.only();
    if (only == null || group == groups.size()) {
      return only == null ? countBefore(group) : only.size();
    }
    return only.countBelow(allTasks().get(countBefore(group)));
  }

  private int countBefore(int group) {
    int count = 0;
    for (int i = 0; i < group; i++) {
      count += groups.get(i).count();
    }
    return count;
  }

  /** The index of the group that holds this task. */
  public int groupIndex(int task) {
    int place = placeOf(task);
    int index = 0;
    for (int end = groups.getFirst().count(); end <= place; end += groups.get(index).count()) {
      index++;
    }
    return index;
  }

  /** Its place in its group, from 0. */
  public int placeInGroup(int task) {
    return placeOf(task) - countBefore(groupIndex(task));
  }

  private int placeOf(int task) {
    TaskList indexes = options.indexes();
    return indexes == null ? task : indexes.countBelow(task);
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

  public JobSpec withNameAndAfter(String name, List<Dependency> after) {
    return new JobSpec(name, queue, groups, after, labels, options, application);
  }

  public JobSpec withApplication(Application application) {
    return new JobSpec(name, queue, groups, after, labels, options, application);
  }

  /** Whether it is one run of one task, which is what a client's stdin can be given to. */
  public boolean takesStdin() {
    return taskCount() == 1 && !options.service();
  }

  /** Whether several of its tasks start together, and each runs the command. */
  public boolean runsCommandSideBySide() {
    return options.gang() && !options.launcher() && taskCount() > 1;
  }

  /** Whether these of its tasks could run without the others. */
  public boolean canRunOnly(TaskList some) {
    return !options.gang() || some.size() == taskCount();
  }

  /** Whether any task is given the submitter's variables. A container never is. */
  public boolean inheritsEnv() {
    return !options.cleanEnv() && groups.stream().anyMatch(group -> group.image() == null);
  }
}
