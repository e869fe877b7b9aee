package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ReasonsOnKubeletTest extends OnKubelet {
  @Test
  void aReasonIsWrittenWhenItChangesAndOnlyThen() throws IOException {
    nodeOf(pod("holder").restartsAlways().create());
    waits(pod("p").asks("cpu: 8").create(), "resources");
    String uid = uid("p");
    assertThat(condition("p", "PodScheduled").path("reason").asString()).isEqualTo("Unschedulable");
    eventually(() -> assertThat(events(uid, "default")).hasSize(1));
    assertThat(kubectl("describe", "pod", "p"))
        .containsPattern("PodScheduled +False")
        .containsPattern("FailedScheduling .* candor +resources: ")
        .contains("(candor why " + job("p").id() + ")");
    assertThat(candor.why(job("p").id()).value().blockers()).containsExactly(job("holder").id());

    // Neither other numbers nor a restart make it another reason.
    nodeOf(pod("filler").asks("cpu: 7").create());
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
}
