package dev.candor.server.loop;

import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Refuses a thread as the system does at its limit, to a test and the threads that it has made. */
final class ThreadLimit implements BeforeEachCallback, AfterEachCallback {
  private static final InheritableThreadLocal<AtomicBoolean> REFUSES =
      new InheritableThreadLocal<>() {
        @Override
        protected AtomicBoolean childValue(AtomicBoolean refuses) {
          if (refuses.getAndSet(false)) {
            throw new OutOfMemoryError("unable to create native thread");
          }
          return refuses;
        }
      };

  private final AtomicBoolean refuses = new AtomicBoolean();

  void refuseNext() {
    refuses.set(true);
  }

  boolean hasRefused() {
    return !refuses.get();
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    REFUSES.set(refuses);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    REFUSES.remove();
  }
}
