package dev.candor.agent.keeper;

import dev.candor.agent.loop.Loop;
import dev.candor.agent.loop.NodeTime;
import dev.candor.agent.process.Linux;
import dev.candor.agent.step.StepDoor;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/**
 * The keeper's process. It runs in its own private folder, serves one agent at a time, and ends
 * when it has neither an agent nor a task.
 */
public final class Keeper {
  public static final String LOCK = "lock";
  public static final String PID = "pid";
  public static final String SOCKET = "socket";

  /** The exit code when another keeper has the folder. */
  public static final int NOT_NEEDED = 3;

  private static final long TICK_MILLIS = 250;
  private static final long SYNC_MILLIS = 1_000;
  private static final long FIRST_AGENT_PATIENCE_MILLIS = 10_000;

  private final Loop loop;
  private final Loop writer = new Loop("keeper-writer", 0, Keeper::crash);
  private final Loop disk = new Loop("keeper-disk", 0, Keeper::crash);
  private final DeathWatch deathWatch = new DeathWatch();
  private final Records records;
  private final Tasks tasks;
  private final StepDoor steps;
  private long awaitsAgentUntil = Linux.millisSinceBoot() + FIRST_AGENT_PATIENCE_MILLIS;

  private Keeper(Records records, Loop loop) {
    this.loop = loop;
    this.records = records;
    this.tasks = new Tasks(loop, records, deathWatch);
    this.steps = new StepDoor(loop, tasks::stepsOf);
  }

  public static void main(String[] arguments) throws IOException {
    Thread.setDefaultUncaughtExceptionHandler((_, bug) -> crash(bug));
    Linux.becomeKeeper();
    try (FileChannel lock = FileChannel.open(Path.of(LOCK), StandardOpenOption.WRITE);
        ServerSocketChannel door = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      if (lock.tryLock() == null) {
        System.exit(NOT_NEEDED);
      }
      announce();
      try (Records records = new Records(Path.of("records"))) {
        Loop loop = new Loop("keeper", NodeTime.origin(Path.of("..")), Keeper::crash);
        Leftovers.settle(records, loop.millis());
        Files.deleteIfExists(Path.of(SOCKET));
        door.bind(UnixDomainSocketAddress.of(SOCKET));
        new Keeper(records, loop).serve(door);
      }
    }
  }

  private static void announce() {
    try {
      Files.writeString(Path.of(PID), ProcessHandle.current().pid() + "\n");
    } catch (IOException full) {
      // The results in the records must still reach the agent.
    }
  }

  /** The next agent is heard only after all that the last one said, so it learns of every start. */
  private void serve(ServerSocketChannel door) throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::terminate));
    steps.open();
    loop.post(this::tick);
    disk.post(this::sync);
    while (door.isOpen()) {
      Channel channel = new Channel(door.accept(), loop, writer);
      loop.post(() -> tasks.attach(channel));
      channel.listen(orders -> loop.post(() -> orders.forEach(tasks::obey)));
      loop.post(
          () -> {
            tasks.detach();
            awaitsAgentUntil = 0;
            endIfIdle();
            channel.close();
          });
    }
  }

  private void tick() {
    Linux.reapOrphans();
    deathWatch.revive();
    records.catchUp();
    endIfIdle();
    loop.after(TICK_MILLIS, this::tick);
  }

  private void sync() {
    records.sync();
    disk.after(SYNC_MILLIS, this::sync);
  }

  /** With a full disk, results that are only in memory keep it alive. */
  private void endIfIdle() {
    if (!tasks.hasAgent()
        && tasks.isEmpty()
        && steps.isIdle()
        && Linux.millisSinceBoot() >= awaitsAgentUntil
        && records.catchUp()) {
      records.sync();
      deathWatch.dismiss();
      Linux.reapOrphans();
      Path.of(PID).toFile().delete();
      Runtime.getRuntime().halt(0);
    }
  }

  private void terminate() {
    loop.post(() -> tasks.close(Cause.lost("the node's keeper process was told to end")));
    loop.await(Duration.ofSeconds(5), tasks::isEmpty);
    records.sync();
  }

  /** A keeper in doubt exits: its death watch kills the tasks, and the next keeper reports them. */
  private static void crash(Throwable bug) {
    bug.printStackTrace(System.err);
    Runtime.getRuntime().halt(1);
  }
}
