package dev.candor.simulator.scenario;

import dev.candor.model.config.Config;
import dev.candor.model.job.JobChange;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.task.TaskList;
import dev.candor.model.window.WindowRequest;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Something done to the cluster at a set time. */
public record Change(int line, long at, Action action) {
  /** Jobs and nodes go by their names. */
  public sealed interface Action {}

  /** Cancels a job. */
  public record Cancel(String job) implements Action {}

  /** Cancels some tasks of a job. */
  public record CancelTasks(String job, TaskList tasks) implements Action {}

  /** Requeues a job's running tasks, or these of them. */
  public record Requeue(String job, @Nullable TaskList tasks) implements Action {}

  /** Changes a job, with an admin's rights. */
  public record Update(String job, JobChange terms) implements Action {}

  /** Puts a job on hold. */
  public record Hold(String job) implements Action {}

  /** Releases a job from its hold. */
  public record Release(String job) implements Action {}

  /** Loses a node, and the attempts on it. */
  public record NodeDown(String node) implements Action {}

  /** Adds a node, or brings it back with what it offers now, whether it was down or drained. */
  public record NodeUp(NodeSpec node) implements Action {}

  /** Drains a node. Its tasks may finish, but only {@code within} so long if that is given. */
  public record Drain(String node, @Nullable Duration within) implements Action {}

  /** Takes a node away, and loses the attempts on it. */
  public record RemoveNode(String node) implements Action {}

  /** Sets nodes aside. The name is the scenario's own, for a later removal. */
  public record AddWindow(String name, WindowRequest request) implements Action {}

  /** Removes a window, unless it has ended. */
  public record RemoveWindow(String name) implements Action {}

  /** Replaces the configuration. */
  public record Configure(Config config) implements Action {}
}
