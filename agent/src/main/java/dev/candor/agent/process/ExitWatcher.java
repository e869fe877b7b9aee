package dev.candor.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntConsumer;

/**
 * One thread that hears of every child's exit, and reaps none. It never waits for "any child", so
 * other code in this JVM may start processes too.
 */
final class ExitWatcher implements AutoCloseable {
  private static final int EPOLL_CTL_ADD = 1;
  private static final int EPOLLIN_ONESHOT = 1 | (1 << 30);
  private static final int BATCH = 64;
  private static final int CLOSING = 0;

  // In ints. struct epoll_event is packed on amd64 alone.
  private static final int DATA_INDEX = System.getProperty("os.arch").equals("amd64") ? 1 : 2;
  private static final long EVENT_LENGTH = DATA_INDEX + 2L;

  private final int epoll = Libc.EPOLL_CREATE1.require(Libc.O_CLOEXEC);
  private final int alarm = Libc.EVENTFD.require(0, Libc.O_CLOEXEC);

  ExitWatcher(IntConsumer onExit) {
    add(alarm, CLOSING);
    Thread.ofPlatform().name("agent-exits").daemon().start(() -> listen(onExit));
  }

  void watch(Child child) {
    add(child.pidfd(), child.pid());
  }

  private void add(int descriptor, int pid) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment event = arena.allocate(JAVA_INT, EVENT_LENGTH);
      event.setAtIndex(JAVA_INT, 0, EPOLLIN_ONESHOT);
      event.setAtIndex(JAVA_INT, DATA_INDEX, pid);
      Libc.EPOLL_CTL.require(epoll, EPOLL_CTL_ADD, descriptor, event.address());
    }
  }

  private void listen(IntConsumer onExit) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment events = arena.allocate(JAVA_INT, EVENT_LENGTH * BATCH);
      while (true) {
        int count = Libc.EPOLL_WAIT.require(epoll, events.address(), BATCH, -1);
        for (int i = 0; i < count; i++) {
          int pid = events.getAtIndex(JAVA_INT, i * EVENT_LENGTH + DATA_INDEX);
          if (pid == CLOSING) {
            return;
          }
          onExit.accept(pid);
        }
      }
    } finally {
      Libc.CLOSE.call(alarm);
      Libc.CLOSE.call(epoll);
    }
  }

  @Override
  public void close() {
    Libc.EVENTFD_WRITE.require(alarm, 1);
  }
}
