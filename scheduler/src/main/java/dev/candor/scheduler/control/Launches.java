package dev.candor.scheduler.control;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.OutputPattern;
import dev.candor.model.protocol.Launch;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.TaskIds;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Peers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Writes the order that a node needs to run an attempt. */
public final class Launches {
  /** Below the ports that Linux hands out for outgoing connections. */
  private static final int FIRST_PORT = 20_000;

  private static final int PORTS = 12_000;

  /** A prime. Ports that are taken tend to lie together. */
  private static final long PORT_STRIDE = 4_993;

  /** Linux starts no program with a variable of 128 KiB. */
  private static final int LONGEST_VALUE = 130_000;

  /** What holds a member's room for its launcher. A signal for the job must not end it. */
  private static final List<String> IDLE =
      List.of(
          "sh", "-c", "trap '' HUP INT QUIT ABRT USR1 USR2 PIPE ALRM XCPU; exec sleep 2147483647");

  /** So that the launcher is the first to reach the time limit, and is told of that cause. */
  private static final long IDLE_SLACK_MILLIS = 2_000;

  private Launches() {}

  public static Launch of(ActiveAttempt active) {
    ActiveJob job = active.job();
    Attempt attempt = active.attempt();
    GroupSpec group = active.task().spec();
    NavigableMap<String, String> env = new TreeMap<>();
    Peers peers = job.lifecycle().peers(active);
    if (peers != null) {
      addRendezvous(env, active, peers);
    }
    env.putAll(group.env());
    env.put("CANDOR_JOB", job.job().submitter().idOf(job.id()));
    env.put("CANDOR_QUEUE", job.job().queue());
    env.put("CANDOR_CPUS", peers == null ? Peers.held(attempt, Resources.CPU) : peers.cpus());
    env.put("CANDOR_GPUS", peers == null ? Peers.held(attempt, Resources.GPU) : peers.gpus());
    if (job.spec().options().taskIds()) {
      env.put(
          "CANDOR_TASK_ID",
          Long.toString(TaskIds.of(job.id(), job.spec().allTasks(), attempt.id().task())));
    }
    env.put("CANDOR_TASK", Integer.toString(attempt.id().task()));
    env.put("CANDOR_COUNT", Integer.toString(job.spec().allTasks().size()));
    env.put("CANDOR_ATTEMPT", Integer.toString(attempt.id().number()));
    env.put(
        "CANDOR_RESTARTS", Integer.toString(attempt.id().number() - 1 - active.task().passes()));
    if (!group.name().isEmpty()) {
      env.put("CANDOR_GROUP", group.name());
      env.put("CANDOR_GROUP_TASK", Integer.toString(job.spec().placeInGroup(attempt.id().task())));
    }
    boolean idle = job.spec().options().launcher() && attempt.id().task() > 0;
    Duration limit = group.timeLimit();
    String output = job.spec().options().output();
    return new Launch(
        attempt.id(),
        job.spec().options().scratch()
            ? job.job().submitter().withFolder(null)
            : job.job().submitter(),
        idle ? IDLE : group.command(),
        env,
        group.workdir(),
        attempt.resources(),
        attempt.devices(),
        limit == null ? null : limit.toMillis() + (idle ? IDLE_SLACK_MILLIS : 0),
        job.spec().options().grace().toMillis(),
        group.image(),
        job.spec().options().onDisconnect(),
        job.spec().options().cleanEnv(),
        output == null
            ? null
            : OutputPattern.fill(output, job.job().submitter().idOf(job.id()), attempt.id().task()),
        job.spec().options().warn());
  }

  /** The job's own {@code env} may replace any of these. */
  private static void addRendezvous(Map<String, String> env, ActiveAttempt active, Peers peers) {
    AttemptId id = active.attempt().id();
    ActiveJob job = active.job();
    String first = job.tasks().find(0).orElseThrow().address();
    String rank = Integer.toString(id.task());
    String size = Integer.toString(job.tasks().total());
    // A new port for each run, so that a restart cannot meet what is left of the last one.
    String port = Long.toString(FIRST_PORT + (id.job() * 17 + id.number() * PORT_STRIDE) % PORTS);
    env.put("CANDOR_RANK", rank);
    env.put("CANDOR_SIZE", size);
    env.put("CANDOR_PEERS", peers.addresses());
    if (peers.nodes().length() < LONGEST_VALUE) {
      env.put("CANDOR_NODES", peers.nodes());
    }
    env.put("CANDOR_PORT", port);
    if (job.spec().options().launcher()) {
      return; // It starts the ranks itself, and these would mislead them.
    }
    // For a program that calls torch.distributed itself.
    env.put("RANK", rank);
    env.put("WORLD_SIZE", size);
    // Each task sees only its own GPUs, so to a framework it is a machine of its own.
    env.put("NODE_RANK", rank);
    env.put("LOCAL_RANK", "0");
    env.put("MASTER_ADDR", first);
    env.put("MASTER_PORT", port);
    // torchrun takes the default of each of its flags from a PET_ variable.
    env.put("PET_NODE_RANK", rank);
    env.put("PET_NNODES", size);
    env.put("PET_MASTER_ADDR", first);
    env.put("PET_MASTER_PORT", port);
    env.put("PET_NPROC_PER_NODE", Integer.toString(Math.max(1, active.attempt().devices().size())));
  }
}
