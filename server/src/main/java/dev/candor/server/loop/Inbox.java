package dev.candor.server.loop;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** The requests that wait for the next turn. It takes them only while the server leads. */
final class Inbox {
  /** Users are held back earlier, so only agents that talk without pause can fill it. */
  private static final int MOST_REQUESTS = 50_000;

  /** Thousands of heartbeats in a second then make a few turns, and not one each. */
  private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition called = lock.newCondition();
  private final Condition emptied = lock.newCondition();
  private List<Request<?>> requests = new ArrayList<>();
  private boolean open;
  private boolean urgent;

  /** False if it is closed. */
  boolean add(Request<?> request, boolean atOnce) {
    lock.lock();
    try {
      while (requests.size() >= MOST_REQUESTS) {
        emptied.awaitUninterruptibly();
      }
      if (open) {
        urgent |= atOnce;
        if (atOnce || requests.isEmpty()) {
          called.signal();
        }
        requests.add(request);
      }
      return open;
    } finally {
      lock.unlock();
    }
  }

  /** Ends the present wait, or else the next. */
  void wake() {
    lock.lock();
    try {
      urgent = true;
      called.signal();
    } finally {
      lock.unlock();
    }
  }

  /** Waits for at most so long until a turn is called for, and gives all that has come. */
  List<Request<?>> take(long millis) throws InterruptedException {
    lock.lock();
    try {
      long left = TimeUnit.MILLISECONDS.toNanos(millis);
      while (!urgent && requests.isEmpty() && left > 0) {
        left = called.awaitNanos(left);
      }
      left = Math.min(left, LINGER_NANOS);
      while (!urgent && left > 0) {
        left = called.awaitNanos(left);
      }
      urgent = false;
      return drain();
    } finally {
      lock.unlock();
    }
  }

  /** Opens or closes it, and gives what was left in it. */
  List<Request<?>> setOpen(boolean open) {
    lock.lock();
    try {
      this.open = open;
      return drain();
    } finally {
      lock.unlock();
    }
  }

  private List<Request<?>> drain() {
    List<Request<?>> taken = requests;
    requests = new ArrayList<>();
    emptied.signalAll();
    return taken;
  }
}
