package dev.candor.server;

import static dev.candor.server.ScriptedAgent.join;
import static dev.candor.server.ScriptedAgent.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.UsageView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeState;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.ServerMessage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodesTest extends Running {
  @Test
  void aNodeThatTakesItselfOutOfServiceIsOneWarning() {
    ScriptedAgent agent = join(admin, "n1", "cpu=1");
    for (long stamp = 1; stamp <= 3; stamp++) {
      agent.send(new AgentMessage.Report(List.of(), List.of(), "its disk is full", stamp));
    }
    eventually(() -> agent.orders.stream().anyMatch(orders -> orders.heard() == 3));

    assertThat(agent.orders)
        .extracting(ServerMessage.Orders::nodeTimeoutMillis)
        .containsOnly(60_000L);
    assertThat(admin.nodes())
        .extracting(NodeView::state, NodeView::fault)
        .containsExactly(tuple(NodeState.DRAINING, "its disk is full"));
    assertThat(admin.submit("command: x").waiting().reason())
        .isEqualTo(WaitReason.NODES_UNAVAILABLE);
    agent.report();
    assertThat(agent.launch().id().job()).isEqualTo(1);
    assertThat(logs.takeWarnings())
        .singleElement()
        .asString()
        .contains("WARN node n1", "its disk is full");
  }

  @Test
  void aDrainsDeadlineStopsWhatIsLeft() {
    ScriptedAgent agent = join(admin, "n1", "cpu=1");
    admin.submit("command: x");

    assertThat(admin.post("/v1/nodes/n1/drain?deadline=soon", "").problem(400).detail())
        .startsWith("deadline: \"soon\" is not a duration");
    assertThat(
            admin.post("/v1/nodes/n1/drain?deadline=50ms", "").as(NodeView.class).drainDeadline())
        .isNotNull();

    assertThat(next(agent.stops).termination()).isEqualTo(Termination.DRAINED);
  }

  @Test
  void aRemovedNodeIsToldAndItsNameIsFreeAlsoAfterARestart() {
    ScriptedAgent first = join(admin, "n1", "cpu=1");
    join(admin, "n2", "cpu=1");
    assertThat(admin.send("DELETE", "/v1/nodes/n1", "").problem(409).detail())
        .contains("drain it first");
    for (String name : List.of("n1", "n2")) {
      admin.post("/v1/nodes/" + name + "/drain", "").json();
      assertThat(admin.send("DELETE", "/v1/nodes/" + name, "").status()).isEqualTo(204);
    }

    assertThat(next(first.greetings).toString()).contains("Refused", "n1 was removed");
    first.awaitClosed();
    admin.send("DELETE", "/v1/nodes/n1", "").problem(404);
    assertThat(helloFromAnotherMachine("n1")).isInstanceOf(ServerMessage.Welcome.class);
    restart();
    assertThat(helloFromAnotherMachine("n2")).isInstanceOf(ServerMessage.Welcome.class);
    assertThat(admin.nodes())
        .extracting(NodeView::state)
        .containsExactly(NodeState.UP, NodeState.UP);
  }

  private ServerMessage helloFromAnotherMachine(String name) {
    return new ScriptedAgent(admin.as("nodes", "agent")).hello(null, "another", name, "cpu=2");
  }

  @Test
  void aRunningAttemptShowsItsUseAtNoCommit() {
    ScriptedAgent agent = join(admin, "n1", "cpu=1,gpu=1");
    admin.submit("{command: x, resources: {gpu: 1}}");
    AttemptId id = agent.launch().id();
    String commits =
        "candor_store_call_seconds_count{operation=\"commit\",outcome=\"success\",store=\"cluster\"}";
    List<Double> counts = new ArrayList<>();

    // Samples of the load, which are 10 s apart, may fall in between.
    for (long bytes = 1; bytes <= 8; bytes++) {
      Usage usage = new Usage(0.5, bytes, bytes, 0.0);
      agent.send(
          new AgentMessage.Report(
              List.of(new AgentMessage.Running(id, "/scratch", null, usage)), List.of(), null));
      eventually(() -> admin.attempts("1").getFirst().usage().equals(usage));
      counts.add(admin.metrics().get(commits));
    }

    assertThat(counts.getLast() - counts.getFirst()).isLessThanOrEqualTo(2);
    assertThat(admin.attempts("1"))
        .extracting(AttemptView::workdir, AttemptView::devices)
        .containsExactly(tuple("/scratch", List.of(0)));
    assertThat(admin.get("/v1/usage").as(UsageView.class).all().used().amounts())
        .containsEntry("cpu", new BigDecimal("0.5"));
  }
}
