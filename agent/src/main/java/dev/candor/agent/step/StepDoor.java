package dev.candor.agent.step;

import dev.candor.agent.loop.EventLoop;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Takes the agent's connections for steps, and gives each its threads. */
public final class StepDoor {
  private final EventLoop loop;
  private final Function<String, Optional<TaskSteps>> tasks;
  private final AtomicInteger open = new AtomicInteger();

  /** The function finds a running attempt, on the loop. */
  public StepDoor(EventLoop loop, Function<String, Optional<TaskSteps>> tasks) {
    this.loop = loop;
    this.tasks = tasks;
  }

  /** Listens in the current folder, for as long as the process lives. */
  public void open() throws IOException {
    Files.deleteIfExists(Path.of(StepChannel.SOCKET));
    ServerSocketChannel door =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(StepChannel.SOCKET), 1_024);
    var _ =
        Step.thread(
            () -> {
              while (door.isOpen()) {
                accept(door);
              }
            });
  }

  /** A step may still have output to hand over when its task has ended. */
  public boolean isIdle() {
    return open.get() == 0;
  }

  private void accept(ServerSocketChannel door) {
    try {
      StepChannel channel = new StepChannel(door.accept());
      open.incrementAndGet();
      var _ = Step.thread(() -> serve(channel));
    } catch (IOException outOfDescriptors) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
    }
  }

  private void serve(StepChannel channel) {
    try (channel) {
      channel
          .receive()
          .map(StepOrder::of)
          .ifPresent(
              order ->
                  channel.send(
                      Step.onLoop(loop, () -> tasks.apply(order.attempt()))
                          .map(task -> task.serve(order, channel))
                          .orElseGet(() -> Frame.endedBecause("its task has ended"))));
    } finally {
      open.decrementAndGet();
    }
  }
}
