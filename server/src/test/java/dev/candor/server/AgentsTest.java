package dev.candor.server;

import static dev.candor.server.ScriptedAgent.join;
import static dev.candor.server.ScriptedAgent.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.NodeView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeState;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AgentsTest extends Running {
  @Test
  void aHelloIsAnsweredWithAllThatTheAgentMissed() {
    ScriptedAgent first = join(admin, "n1", "cpu=4");
    admin.post("/v1/jobs", "jobs: [{command: a}, {command: b}, {command: c}, {command: d}]").json();
    List<AttemptId> ids = Stream.generate(() -> first.launch().id()).limit(4).toList();
    AttemptId stranger = new AttemptId(9, 0, 1, 5);
    first.breakConnection();
    admin.post("/v1/jobs/3/cancel", "").json();
    admin.post("/v1/jobs/4/cancel", "").json();

    ServerMessage.Orders orders =
        next(join(admin, "n1", "cpu=4", ids.get(0), ids.get(2), stranger).orders);

    assertThat(orders.launch()).extracting(Launch::id).containsExactly(ids.get(1));
    assertThat(orders.stop())
        .extracting(StopOrder::id, StopOrder::termination)
        .containsExactlyInAnyOrder(
            tuple(stranger, Termination.NODE_LOST),
            tuple(ids.get(2), Termination.CANCELLED),
            tuple(ids.get(3), Termination.CANCELLED));
    assertThat(admin.nodes())
        .extracting(NodeView::state, NodeView::address)
        .containsExactly(tuple(NodeState.UP, "127.0.0.1"));
  }

  @Test
  void onlyItsOwnNodeCanEndAnAttemptAndOnlyOnce() {
    ScriptedAgent owner = join(admin, "n1", "cpu=1");
    admin.submit("command: x");
    AttemptId id = owner.launch().id();

    join(admin, "n2", "cpu=1").end(id, Termination.FAILED);
    assertThat(admin.job("1").state()).isEqualTo(JobState.RUNNING);
    owner.end(id, Termination.SUCCEEDED);
    owner.end(id, Termination.FAILED);
    assertThat(admin.job("1").terminations()).containsExactly(entry(Termination.SUCCEEDED, 1L));
  }

  @Test
  void aSilentNodeIsLostAndItsLateResultIgnored() {
    ScriptedAgent agent = join(admin, "n1", "cpu=1");
    admin.submit("{command: x, on_disconnect: keep}");
    AttemptId lost = agent.launch().id();
    admin.configure("node_timeout: 1s");
    agent.awaitClosed();

    assertThat(agent.orders)
        .extracting(ServerMessage.Orders::heartbeatMillis)
        .startsWith(5_000L)
        .endsWith(250L);
    assertThat(admin.job("1").waiting().reason()).isEqualTo(WaitReason.NODES_UNAVAILABLE);
    assertThat(logs.takeWarnings())
        .singleElement()
        .asString()
        .contains("WARN node n1 is down", "silent for 1s");

    admin.configure("{}");
    ScriptedAgent back = join(admin, "n1", "cpu=1", lost);
    assertThat(next(back.stops).id()).isEqualTo(lost);
    back.end(lost, Termination.SUCCEEDED);
    assertThat(admin.attempts("1"))
        .extracting(AttemptView::termination)
        .containsExactly(Termination.NODE_LOST, null);
  }

  @Test
  void aNameStaysWithItsAgentUnlessAnAdminTakesItOverWhileItIsDown() {
    Api agents = admin.as("nodes", "agent");
    ScriptedAgent replaced = join(agents, "n1", "cpu=1");
    ScriptedAgent holder = join(agents, "n1", "cpu=1");
    replaced.awaitClosed();
    assertThat(impostor(admin)).isInstanceOf(ServerMessage.Refused.class);

    holder.shutDown();
    eventually(() -> admin.nodes().getFirst().state() == NodeState.DOWN);
    restart();
    assertThat(impostor(admin.with(agents.token())).toString()).contains("Refused", "--name");
    assertThat(impostor(admin)).isInstanceOf(ServerMessage.Welcome.class);
  }

  @Test
  void anAgentOfAnotherClusterOrWithABrokenMessageIsRefused() {
    assertThat(new ScriptedAgent(admin).hello("elsewhere", "i", "n0", "cpu=1").toString())
        .contains("Refused", "another cluster");
    ScriptedAgent hasty = new ScriptedAgent(admin);
    hasty.report();
    assertThat(next(hasty.greetings).toString()).contains("Refused", "hello");

    for (String text :
        List.of(
            "null",
            "not json",
            "{\"type\": \"report\"}",
            "{\"type\": \"hello\", \"identity\": \"i\", \"node\": {}, \"attempts\": []}",
            "{\"type\": \"report\", \"running\": [], \"ended\": [{\"id\": \"1.0.1-a\", \"outcome\": {}}]}")) {
      ScriptedAgent agent = join(admin, "n1", "cpu=1");
      agent.sendText(text);
      assertThat(next(agent.greetings)).as(text).isInstanceOf(ServerMessage.Refused.class);
    }
  }

  @Test
  void drainAndResumeTakeAnyValidName() {
    join(admin, "räck/1", "cpu=1");

    assertThat(admin.post("/v1/nodes/r%C3%A4ck%2F1/drain", "").as(NodeView.class).state())
        .isEqualTo(NodeState.DRAINING);
    assertThat(admin.submit("command: x").state()).isEqualTo(JobState.WAITING);
    assertThat(admin.post("/v1/nodes/r%C3%A4ck%2F1/resume", "").as(NodeView.class).running())
        .isEqualTo(1);
  }

  @Test
  void largeLaunchesAreSplitAndAnAgentThatReadsNothingHoldsUpNoOther() {
    String big =
        "{command: x, count: 100, resources: {%s: 1}, env: {BIG: " + "x".repeat(200_000) + "}}";
    ScriptedAgent stuck = join(admin, "n1", "cpu=100,red=100");
    stuck.reading = false;
    ScriptedAgent healthy = join(admin, "n2", "cpu=100,blue=100");

    admin.submit(big.formatted("red"));
    admin.submit(big.formatted("blue"));

    assertThat(Stream.generate(() -> healthy.launch().id().task()).limit(100))
        .doesNotHaveDuplicates();
    assertThat(healthy.orders)
        .allSatisfy(orders -> assertThat(orders.launch().size()).isLessThan(10));
    assertThat(healthy.orders.stream().map(ServerMessage.Orders::sequence))
        .isSorted()
        .doesNotHaveDuplicates();
  }

  private static ServerMessage impostor(Api api) {
    return new ScriptedAgent(api).hello(null, "another identity", "n1", "cpu=1");
  }
}
