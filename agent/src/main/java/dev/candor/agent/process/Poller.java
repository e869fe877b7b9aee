package dev.candor.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.candor.agent.kernel.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One thread that waits for many descriptors, for as long as the process lives. A listener may be
 * called once more after it was forgotten.
 */
public final class Poller {
  private static final int EPOLL_CTL_ADD = 1;
  private static final int EPOLL_CTL_DEL = 2;
  private static final int EPOLLIN = 1;
  private static final int EPOLLONESHOT = 1 << 30;
  private static final int BATCH = 64;

  // In ints. struct epoll_event is packed on amd64 alone.
  private static final int DATA_INDEX = System.getProperty("os.arch").equals("amd64") ? 1 : 2;
  private static final long EVENT_LENGTH = DATA_INDEX + 2L;

  private final int epoll = Libc.EPOLL_CREATE1.require(Libc.O_CLOEXEC);
  private final Map<Integer, Runnable> listeners = new ConcurrentHashMap<>();

  /** By number and not by descriptor, which may be reused while its last event is under way. */
  private int lastWatch;

  /** A descriptor that is watched. */
  public interface Watch {
    /** Call it before the descriptor is closed. */
    void forget();
  }

  public Poller(String name) {
    Thread.ofPlatform().name(name).daemon().start(this::listen);
  }

  public Watch whileReadable(Pipe pipe, Runnable listener) {
    return add(pipe.readingEnd(), EPOLLIN, listener);
  }

  /** Once, when the child's program is loaded or cannot be. */
  public Watch onReport(Child child, Runnable listener) {
    return add(child.report().readingEnd(), EPOLLONESHOT, listener);
  }

  public Watch onExit(Child child, Runnable listener) {
    return add(child.pidfd(), EPOLLIN | EPOLLONESHOT, listener);
  }

  private synchronized Watch add(int descriptor, int events, Runnable listener) {
    int number = ++lastWatch;
    listeners.put(number, listener);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment event = arena.allocate(JAVA_INT, EVENT_LENGTH);
      event.setAtIndex(JAVA_INT, 0, events);
      event.setAtIndex(JAVA_INT, DATA_INDEX, number);
      Libc.EPOLL_CTL.require(epoll, EPOLL_CTL_ADD, descriptor, event.address());
    }
    return () -> {
      if (listeners.remove(number) != null) {
        Libc.EPOLL_CTL.call(epoll, EPOLL_CTL_DEL, descriptor, 0);
      }
    };
  }

  private void listen() {
    MemorySegment events = Arena.global().allocate(JAVA_INT, EVENT_LENGTH * BATCH);
    while (true) {
      int count = Libc.EPOLL_WAIT.require(epoll, events.address(), BATCH, -1);
      for (int i = 0; i < count; i++) {
        int number = events.getAtIndex(JAVA_INT, i * EVENT_LENGTH + DATA_INDEX);
        listeners.getOrDefault(number, () -> {}).run();
      }
    }
  }
}
