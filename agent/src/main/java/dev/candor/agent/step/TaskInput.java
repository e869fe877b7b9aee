package dev.candor.agent.step;

import dev.candor.agent.kernel.Descriptor;
import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.process.ProcessTable;
import java.util.Objects;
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
    lookLater(null);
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
          lookLater(step);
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

  private void lookLater(@Nullable FeedStep last) {
    loop.after(TimeUnit.MINUTES.toMillis(PATIENCE_MINUTES), () -> giveUpAfter(last));
  }

  /**
   * A task that has left some unread is not waiting for more. Most that were given none never read,
   * and must outlast their client. A container's runtime reads whether its task does or not.
   */
  private boolean isStarved() {
    return fed > 0
        ? pipe.unread() == 0
        : !host.isInContainer()
            && host.processes().stream().anyMatch(pid -> ProcessTable.isWaitingOn(pid, pipe));
  }

  private void giveUpAfter(@Nullable FeedStep step) {
    if (Objects.equals(step, latest.get()) && writing.tryLock()) {
      try {
        if (!closed && isStarved()) {
          host.finish(
              "failed",
              "its stdin broke off, and no more came for " + PATIENCE_MINUTES + "m",
              null);
        } else if (!closed) {
          lookLater(step);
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
