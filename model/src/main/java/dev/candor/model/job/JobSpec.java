package dev.candor.model.job;

import dev.candor.model.pod.Application;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A job as its file describes it. Tasks are numbered from 0 through the groups in order.
 *
 * @param queue null leaves the choice to the placement rules
 * @param after job ids, or names of jobs in the same file
 * @param scratch whether its tasks run in scratch folders, and not in the submitter's
 * @param cleanEnv whether the submitter's variables stay behind
 * @param output an {@link OutputPattern}
 * @param application set for an open job, whose tasks are numbered as they come, whatever their
 *     group
 */
public record JobSpec(
    String name,
    @Nullable String queue,
    List<GroupSpec> groups,
    boolean gang,
    boolean service,
    int priority,
    @Nullable Integer maxParallel,
    List<String> after,
    Duration retryDelay,
    Duration grace,
    SortedMap<String, String> labels,
    OnDisconnect onDisconnect,
    boolean scratch,
    boolean cleanEnv,
    @Nullable String output,
    @Nullable Application application) {

  public static final Duration DEFAULT_GRACE = Duration.ofSeconds(30);

  /** A job that is not open, and that asks for nothing unusual of its nodes. */
  public JobSpec(
      String name,
      @Nullable String queue,
      List<GroupSpec> groups,
      boolean gang,
      boolean service,
      int priority,
      @Nullable Integer maxParallel,
      List<String> after,
      Duration retryDelay,
      Duration grace,
      SortedMap<String, String> labels,
      OnDisconnect onDisconnect) {
    this(
        name,
        queue,
        groups,
        gang,
        service,
        priority,
        maxParallel,
        after,
        retryDelay,
        grace,
        labels,
        onDisconnect,
        false,
        false,
        null,
        null);
  }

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

  public JobSpec withTerms(List<GroupSpec> groups, Duration grace) {
    return new JobSpec(
        name,
        queue,
        groups,
        gang,
        service,
        priority,
        maxParallel,
        after,
        retryDelay,
        grace,
        labels,
        onDisconnect,
        scratch,
        cleanEnv,
        output,
        application);
  }

  public JobSpec withNameAndAfter(String name, List<String> after) {
    return new JobSpec(
        name,
        queue,
        groups,
        gang,
        service,
        priority,
        maxParallel,
        after,
        retryDelay,
        grace,
        labels,
        onDisconnect,
        scratch,
        cleanEnv,
        output,
        application);
  }

  public JobSpec withApplication(Application application) {
    return new JobSpec(
        name,
        queue,
        groups,
        gang,
        service,
        priority,
        maxParallel,
        after,
        retryDelay,
        grace,
        labels,
        onDisconnect,
        scratch,
        cleanEnv,
        output,
        application);
  }

  public JobSpec withCleanEnv() {
    return withSetting(true, output);
  }

  JobSpec withOutput(String output) {
    return withSetting(cleanEnv, output);
  }

  private JobSpec withSetting(boolean cleanEnv, @Nullable String output) {
    return new JobSpec(
        name,
        queue,
        groups,
        gang,
        service,
        priority,
        maxParallel,
        after,
        retryDelay,
        grace,
        labels,
        onDisconnect,
        scratch,
        cleanEnv,
        output,
        application);
  }

  /** Whether any task is given the submitter's variables. A container never is. */
  public boolean inheritsEnv() {
    return !cleanEnv && groups.stream().anyMatch(group -> group.image() == null);
  }
}
