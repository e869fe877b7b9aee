package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.cli.Cli;
import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Role;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that a job says or leaves out gets it round a limit, a fair share or a guarantee. */
class NoWayRoundTest {
  private static final String UNTIL_OPEN = "command: 'until [ -e open ]; do sleep 0.05; done'";

  @TempDir Path folder;

  @Test
  void aTaskThatAsksForNoMemoryWaitsAtItsQueuesLimitAndIsThenHeldToIt() throws IOException {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("queues: {default: {max: {memory: 256Mi}}}");
      cluster.startAgent("n1", 2);
      String holder = started(cluster, "{resources: {memory: 256Mi}, %s}".formatted(UNTIL_OPEN));

      String silent = cluster.submit("command: [dd, if=/dev/zero, of=/dev/null, bs=700M, count=1]");

      JobView view = cluster.client().job(silent).value();
      assertThat(view.waiting().reason()).isEqualTo(WaitReason.QUEUE_LIMIT);
      assertThat(view.groups().getFirst().resources())
          .isEqualTo(Resources.parse("cpu=1,memory=256Mi"));
      Files.createFile(folder.resolve("open"));
      assertThat(cluster.awaitEnd(holder).state()).isEqualTo(JobState.SUCCEEDED);
      cluster.awaitEnd(silent);
      Needs.that(!cluster.node("n1").notEnforced().contains("memory"), "a cgroup for memory");
      assertThat(cluster.attempts(silent))
          .extracting(AttemptView::termination)
          .containsExactly(Termination.OUT_OF_MEMORY);
    }
  }

  @Test
  void defaultResourcesReachTheTaskAndOutlastTheServer() throws IOException {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer("queues: {default: {default_resources: {cpu: 2, memory: 64Mi}}}");
      String silent = cluster.submit("command: ['true']");
      String own = cluster.submit("{command: ['true'], resources: {cpu: 1}}");
      cluster.killServer();
      cluster.restartServer();
      cluster.startAgent("n1", 2);

      assertThat(List.of(silent, own))
          .map(cluster::awaitEnd)
          .extracting(JobView::state, job -> job.groups().getFirst().resources())
          .containsExactly(
              tuple(JobState.SUCCEEDED, Resources.parse("cpu=2,memory=64Mi")),
              tuple(JobState.SUCCEEDED, Resources.parse("cpu=1,memory=64Mi")));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {}                                              | modest
      queues: {default: {max_priority: 2147483647}}   | pushy
      """)
  void theHighestPriorityPassesAnotherUserOnlyWhereTheQueueGrantsIt(String config, String first)
      throws IOException {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer(config);
      cluster.startAgent("n1", 1);
      // An admin's tasks need no account of that name on the node.
      CandorClient newcomer =
          new CandorClient(
              cluster.address(),
              cluster.client().createToken("newcomer", Role.ADMIN).value().token());
      started(cluster, UNTIL_OPEN);
      List<String> jobs =
          List.of(
              cluster.submit("command: echo routine >> order"),
              cluster.submit("{priority: 2147483647, command: echo pushy >> order}"),
              newcomer.submit("command: echo modest >> order", folder).value().getFirst().id());

      Files.createFile(folder.resolve("open"));
      jobs.forEach(cluster::awaitEnd);

      assertThat(cluster.lines("order"))
          .hasSize(3)
          .startsWith(first)
          .containsSubsequence("pushy", "routine");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLeafTakesItsGuaranteeBackThoughItsParentHasNone(boolean imported) throws IOException {
    String own =
        "{preemption: {after: 1s}, queues: {crunch: {}, clinic: {queues: {triage: {guarantee: {cpu: 1}}}}}}";
    String yuniKorn =
        """
        partitions:
          - name: default
            queues:
              - name: root
                submitacl: "*"
                properties: {preemption.delay: 1s}
                queues:
                  - {name: crunch}
                  - {name: clinic, queues: [{name: triage, resources: {guaranteed: {vcore: 1}}}]}
        """;
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.startServer(
          imported ? new Cli(folder).reading(yuniKorn).out("import", "yunikorn", "-") : own);
      cluster.startAgent("n1", 1);
      String borrower = started(cluster, "{queue: crunch, %s}".formatted(UNTIL_OPEN));

      String owner = cluster.submit("{queue: clinic.triage, command: ['true']}");

      assertThat(cluster.awaitEnd(owner).state()).isEqualTo(JobState.SUCCEEDED);
      AttemptView victim = cluster.attempts(borrower).getFirst();
      assertThat(victim.termination()).isEqualTo(Termination.PREEMPTED);
      assertThat(victim.message()).contains("queue clinic.triage took back");
    }
  }

  private static String started(ProcessCluster cluster, String jobFile) {
    String id = cluster.submit(jobFile);
    cluster.await("the start of job " + id, () -> !cluster.attempts(id).isEmpty());
    return id;
  }
}
