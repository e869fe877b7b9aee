package dev.candor.server;

import static dev.candor.server.Running.PATIENCE;
import static dev.candor.server.Running.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.event.Event;
import dev.candor.server.lead.Leadership;
import dev.candor.server.loop.Command;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.Observer;
import dev.candor.server.time.Clocks;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.Write;
import dev.candor.store.database.Stores;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SamplerTest {
  private final Semaphore disk = new Semaphore(0);
  private final Semaphore deciding = new Semaphore(0);
  private final AtomicInteger turns = new AtomicInteger();

  /** After a long commit the deciding thread waits for the committer, and the inbox fills up. */
  @Test
  void aFullInboxDoesNotStopTheCommitter(@TempDir Path folder) {
    try (Store store = Stores.sqlite(folder.resolve("db"), new SimpleMeterRegistry());
        DecisionLoop loop = loop(store)) {
      try {
        loop.start();
        var _ = loop.submit(Commands.write(new Write.TimeoutPromised(0)));
        eventually(disk::hasQueuedThreads);
        decideASample(loop);
        CompletableFuture<?> afterSample = holdUpDecidingAfterOneTurn(loop);
        fillInbox(loop);

        disk.release();

        assertThat(afterSample).succeedsWithin(PATIENCE);
      } finally {
        disk.release();
        deciding.release();
      }
    }
  }

  private DecisionLoop loop(Store store) {
    Observer slowDisk =
        new Observer() {
          @Override
          public void loaded(Loaded loaded, long now) {}

          @Override
          public void committed(List<Event> events, List<Write> writes) {
            if (writes.contains(new Write.TimeoutPromised(0))) {
              disk.acquireUninterruptibly();
            }
          }
        };
    // With nothing waiting, the loop reads its clock once in a turn.
    ClusterClock clock =
        new ClusterClock(
            new Clocks(
                () -> {
                  turns.incrementAndGet();
                  return System.currentTimeMillis();
                },
                Clocks::steadyMillis,
                Optional::empty));
    return new DecisionLoop(store, new Leadership(store, null, clock), List.of(slowDisk), clock);
  }

  private void decideASample(DecisionLoop loop) {
    int before = turns.get();
    Sampler sampler = new Sampler(InstantSource.system());
    sampler.follow(loop);
    sampler.loaded(null, 0);
    eventually(() -> turns.get() > before);
  }

  private CompletableFuture<?> holdUpDecidingAfterOneTurn(DecisionLoop loop) {
    int before = turns.get();
    CompletableFuture<?> reply = loop.submit(Commands.config());
    eventually(() -> turns.get() > before);
    Command<Boolean> endless =
        (_, _) -> {
          deciding.acquireUninterruptibly();
          return _ -> true;
        };
    var _ = loop.submit(endless);
    eventually(deciding::hasQueuedThreads);
    return reply;
  }

  private static void fillInbox(DecisionLoop loop) {
    Thread agents =
        Thread.ofPlatform()
            .start(
                () -> {
                  for (int i = 0; i < 60_000; i++) {
                    var _ = loop.submitSoon(Commands.config());
                  }
                });
    eventually(() -> agents.getState() == Thread.State.WAITING);
  }
}
