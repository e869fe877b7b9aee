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
  void aReasonIsWrittenWhenItChangesAndOnlyThen() throws IOException {
    node("n1", "cpu: 2");
    nodeOf(pod("holder").restartsAlways().create());
    waits(pod("p").asks("cpu: 2").create(), "resources");
    String uid = uid("p");
    assertThat(condition("p", "PodScheduled").path("reason").asString()).isEqualTo("Unschedulable");
    eventually(() -> assertThat(events(uid, "default")).hasSize(1));
    assertThat(plane.servers.kubectl("describe", "pod", "p"))
        .containsPattern("PodScheduled +False")
        .containsPattern("FailedScheduling .* candor +resources: ")
        .contains("(candor why " + job("p").id() + ")");
    assertThat(candor.why(job("p").id()).value().blockers()).containsExactly(job("holder").id());

    // Neither other numbers nor a restart make it another reason.
    nodeOf(pod("filler").create());
    restart();
    waits(pod("witness").create(), "resources");
    candor.hold(job("p").id());
    waits("p", "held");
    eventually(
        () ->
            assertThat(events(uid, "default"))
                .map(event -> event.split(":", 2)[0])
                .containsExactlyInAnyOrder("FailedScheduling resources", "FailedScheduling held"));
  }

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
