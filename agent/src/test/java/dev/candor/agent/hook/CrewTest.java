package dev.candor.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.loop.Loop;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CrewTest {
  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();

  @Test
  void workThatHangsHoldsUpNeitherWhatCameBeforeNorAfter() throws InterruptedException {
    CompletableFuture<String> hanging = new CompletableFuture<>();
    try (Loop loop = new Loop("test")) {
      WorkerPool workers = new WorkerPool("crew-", loop);
      loop.post(
          () -> {
            workers.run(() -> answer("before"));
            workers.run(() -> answer(hanging.join()));
            workers.run(() -> answer("after"));
          });

      assertThat(Arrays.asList(next(), next())).containsExactlyInAnyOrder("before", "after");
      hanging.complete("at last");
      assertThat(next()).isEqualTo("at last");
      loop.post(workers::dismiss);
    }
  }

  private Runnable answer(String text) {
    return () -> answers.add(text);
  }

  private String next() throws InterruptedException {
    return answers.poll(2, TimeUnit.MINUTES);
  }
}
