package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReasonsTest extends Scheduling {
  @Test
  void writesComeAtABoundedRate() throws IOException {
    server.close();
    List<String> names = IntStream.range(0, 60).mapToObj(number -> "p" + number).toList();
    names.parallelStream()
        .forEach(name -> pod("shop/" + name).labels("applicationId: many").create());
    plane.delete("/api/v1/namespaces/shop/events");
    start();
    Instant began = job("many").submittedAt();

    eventually(
        () -> assertThat(plane.get("/api/v1/namespaces/shop/events").path("items")).hasSize(60));
    // 60 conditions and 60 events, of which 50 may go at once and then 50 a second.
    assertThat(Duration.between(began, Instant.now())).isGreaterThan(Duration.ofMillis(1_300));
    names.forEach(name -> waits("shop/" + name, "no_matching_node"));
  }
}
