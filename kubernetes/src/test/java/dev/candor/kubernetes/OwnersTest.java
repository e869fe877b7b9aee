package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.client.CandorClient;
import dev.candor.model.api.Role;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.TaskSignal;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class OwnersTest extends OnKubelet {
  @Test
  void aUserIsNotTakenForTheNamespaceOfTheSameName() {
    candor.applyConfig("queues: {default: , private: {submitters: [shop]}}");
    reaches(pod("shop/till").create(), "Running");
    CandorClient namesake =
        new CandorClient(server.address(), candor.createToken("shop", Role.USER).value().token());
    String job = job("till").id();

    assertThatThrownBy(() -> namesake.cancel(job)).hasMessageContaining("namespace/shop");
    assertThatThrownBy(() -> namesake.logs(job, 0, null, null, 0))
        .hasMessageContaining("namespace/shop");
    waits(
        pod("shop/intruder").queue("private").create(), "rejected", "namespace/shop is not among");
    assertThatThrownBy(() -> candor.signal(job, TaskSignal.USR1, null))
        .hasMessageContaining("use kubectl");
  }

  @Test
  void aQueueIsChargedForWhatAPodGainsByAResize() throws IOException {
    candor.applyConfig("queues: {default: {max: {cpu: 3}}}");
    reaches(pod("grown").create(), "Running");

    resize(3);
    eventually(() -> assertThat(usedBy("default")).isEqualTo(3_000));
    restart();
    waits(pod("next").create(), "queue_limit");
    assertThat(mirrored(NODE).used().get(Resources.CPU)).isEqualTo(3_000);

    resize(1);
    nodeOf("next");
    assertThat(usedBy("default")).isEqualTo(2_000);
  }

  private void resize(int cores) {
    plane.patch(
        Plane.pod("grown") + "/resize",
        "spec: {containers: [{name: main, resources: {requests: {cpu: %d}, limits: {cpu: %<d}}}]}"
            .formatted(cores));
  }
}
