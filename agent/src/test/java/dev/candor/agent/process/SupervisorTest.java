package dev.candor.agent.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.loop.Loop;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SupervisorTest {
  private static final Path NOWHERE = Path.of("/dev/null");

  @Test
  void aStopIsNotTheCauseOfAnExitThatTheLoopHasYetToHearOf() throws Exception {
    var exit = new CompletableFuture<Exit>();
    var wasInTime = new CompletableFuture<Boolean>();
    try (Loop loop = new Loop("test");
        Supervisor supervisor = new Supervisor(loop)) {
      Child child =
          supervisor.start(
              new Command(
                  List.of("/bin/sh", "-c", "exit 3"),
                  new TreeMap<>(),
                  "/",
                  null,
                  NOWHERE,
                  NOWHERE,
                  null));
      assertThat(Libc.isReadable(child.pidfd(), 60_000)).isTrue();
      loop.post(
          () -> {
            supervisor.watch(child, exit::complete);
            wasInTime.complete(supervisor.stop(child, 600_000));
          });

      assertThat(wasInTime.get(60, TimeUnit.SECONDS)).isFalse();
      assertThat(exit.get(60, TimeUnit.SECONDS).code()).isEqualTo(3);
    }
  }
}
