package dev.candor.agent.step;

import dev.candor.agent.kernel.Descriptor;
import dev.candor.agent.loop.EventLoop;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Our end of a task's stdin. It stays open between steps, so that a broken connection never passes
 * for the end of the input, and the next step goes on where the last one stopped.
 */
final class TaskInput {
  private static final long PATIENCE_MINUTES = 10;

  private final EventLoop loop;
  private final StepHost host;
  private final Descriptor pipe;
  private final ReentrantLock writing = new ReentrantLock();
  private final AtomicReference<@Nullable FeedStep> latest = new AtomicReference<>();
  private long fed;
  private boolean closed;

  TaskInput(EventLoop loop, StepHost host, Descriptor pipe) {
    this.loop = loop;
    this.host = host;
    this.pipe = pipe;
  }

  /** Takes the step's input in place of any other's. Returns whether the task needs no more. */
  boolean take(FeedStep step) {
    FeedStep before = latest.getAndSet(step);
    if (before != null) {
      before.cut("another step feeds the task now");
    }
    writing.lock();
    try {
      if (!closed) {
        step.channel.send(Frame.of(Frame.Kind.STARTED, fed));
        // Short of the end, and with the step still there, the task has closed its side.
        if (step.passInput(bytes -> write(bytes, step)) || step.isLive()) {
          shut();
        } else {
          loop.after(TimeUnit.MINUTES.toMillis(PATIENCE_MINUTES), () -> giveUpAfter(step));
        }
      }
      return closed;
    } finally {
      writing.unlock();
    }
  }

  private boolean write(byte[] bytes, FeedStep step) {
    int written = pipe.write(bytes, step::isLive);
    fed += written;
    return written == bytes.length;
  }

  /** A task that has left some unread is not waiting for more. */
  private void giveUpAfter(FeedStep step) {
    if (step.equals(latest.get()) && writing.tryLock()) {
      try {
        if (!closed && fed > 0 && pipe.unread() == 0) {
          host.finish(
              "failed",
              "its stdin broke off, and no more came for " + PATIENCE_MINUTES + "m",
              null);
        } else if (!closed && fed > 0) {
          loop.after(TimeUnit.MINUTES.toMillis(PATIENCE_MINUTES), () -> giveUpAfter(step));
        }
      } finally {
        writing.unlock();
      }
    }
  }

  /** Once the task's processes are dead. It does not wait for a step that is still writing. */
  void close() {
    var _ =
        Step.thread(
            () -> {
              writing.lock();
              try {
                shut();
              } finally {
                writing.unlock();
              }
            });
  }

  private void shut() {
    if (!closed) {
      closed = true;
      pipe.close();
    }
  }
}
