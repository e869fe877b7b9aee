package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.check.CheckOptions;
import dev.candor.agent.hook.AgentLimits;
import dev.candor.agent.process.Account;
import dev.candor.model.attempt.Termination;
import dev.candor.testkit.Needs;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a task is told of its cores, and where the kernel lets it run. */
class CoresTest extends AgentFixture {
  private String threads(Task task) {
    return server.stdout(server.run(task).id()).strip();
  }

  @Test
  void aTaskIsToldItsThreadsUnlessItsUserHasSaid() {
    connect();
    String script = "echo ${OMP_NUM_THREADS-none} ${GOMAXPROCS-none}";
    assertThat(
            Stream.of(
                    Task.shell(script).asking("cpu=2.5"),
                    Task.shell(script).asking("cpu=8").env("OMP_NUM_THREADS", "5"),
                    Task.shell(script).asking("cpu=8,gpu=2").devices(0, 1),
                    Task.shell(script).asking("cpu=8").env("CANDOR_PEERS", "a,b"),
                    Task.shell(script))
                .map(this::threads))
        .containsExactly("3 3", "5 8", "4 4", "1 1", "none none");
  }

  private String start(Task task) {
    return server.awaitLine(server.launch(task));
  }

  private static Task sleeper(String request) {
    return Task.shell("echo $$; exec sleep 600").asking(request);
  }

  private static Set<Integer> cores(String pid) {
    String mask =
        read(Path.of("/proc", pid, "status")).split("Cpus_allowed:\\s+|\nCpus_allowed_list", -1)[1];
    var bits = new BigInteger(mask.replace(",", ""), 16);
    return IntStream.range(0, bits.bitLength())
        .filter(bits::testBit)
        .boxed()
        .collect(Collectors.toSet());
  }

  @Test
  void wholeCoresAreATasksOwnEvenAcrossARestart() {
    Needs.that(Account.current().isRoot() && cores("self").size() > 1, "root, and two cores");
    AgentOptions binding =
        options(AgentLimits.DEFAULT, CheckOptions.DEFAULT, new Isolation(true, true));
    connect(binding);
    String part = start(sleeper("cpu=0.5"));
    Task first = sleeper("cpu=1");
    Set<Integer> own = cores(start(first));
    assertThat(own).hasSize(1);
    assertThat(cores(part)).hasSize(cores("self").size() - 1).doesNotContainAnyElementsOf(own);

    agent.detach();
    connect(binding);
    Set<Integer> others = cores(start(sleeper("cpu=1")));
    assertThat(others).hasSize(1).doesNotContainAnyElementsOf(own);

    server.stop(first.id, Termination.CANCELLED, "stop");
    server.awaitEnd(first.id);
    assertThat(cores(part)).containsAll(own).doesNotContainAnyElementsOf(others);
    assertThat(warnings).isEmpty();
  }
}
