package dev.candor.server.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WorkersTest {
  @RegisterExtension final ThreadLimit threads = new ThreadLimit();

  @Test
  void workThatGetsNoThreadGivesItsPlaceBack() {
    Workers workers = new Workers("worker", 1);
    threads.refuseNext();

    assertThatThrownBy(() -> workers.call(() -> 1)).isInstanceOf(OutOfMemoryError.class);
    assertThat(workers.tryStart(() -> 2).map(DecisionLoop::await)).contains(2);
  }
}
