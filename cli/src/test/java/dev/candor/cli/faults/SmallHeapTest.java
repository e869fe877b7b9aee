package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.client.RefusedException;
import dev.candor.model.api.Role;
import dev.candor.model.job.JobState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One user fills a server of 256 MiB as far as it lets them. */
class SmallHeapTest {
  private static final Map<String, String> SMALL = Map.of("JAVA_TOOL_OPTIONS", "-Xmx256m");

  @TempDir Path folder;

  static Stream<Named<IntFunction<String>>> files() {
    return Stream.of(
        Named.of(
            "large variables",
            round -> "{command: x, env: {A: a%s%s}}".formatted(round, "v".repeat(1 << 20))),
        Named.of(
            "many different jobs",
            round ->
                IntStream.range(0, 10_000)
                    .mapToObj(
                        job ->
                            "{command: x%1$s, resources: {memory: %1$sMi}}"
                                .formatted(1 + 10_000 * round + job))
                    .collect(Collectors.joining(",", "jobs: [", "]"))));
  }

  @ParameterizedTest
  @MethodSource("files")
  void theyAreRefusedInTimeForOthersToGoOnAndForARestart(IntFunction<String> file)
      throws IOException {
    try (ProcessCluster cluster = new ProcessCluster(folder)) {
      cluster.writeConfig("{}");
      cluster.startServer(SMALL);
      CandorClient greedy =
          new CandorClient(
              cluster.address(), cluster.client().createToken("ann", Role.USER).value().token());

      assertThatThrownBy(
              () ->
                  IntStream.range(0, 250).forEach(round -> greedy.submit(file.apply(round), null)))
          .isInstanceOfSatisfying(
              RefusedException.class,
              refusal -> assertThat(refusal.problem().status()).isEqualTo(409))
          .hasMessageContainingAll("jobs of ann", "-Xmx");

      cluster.killServer();
      cluster.startServer(SMALL);
      String other = cluster.cliOf("bob", Role.USER).out("submit", "--", "true").strip();
      assertThat(Long.parseLong(other)).isGreaterThan(30);
      assertThatThrownBy(() -> greedy.submit(file.apply(251), null))
          .hasMessageContaining("jobs of ann");
      assertThat(cluster.client().jobs(JobFilter.ALL).first(100).value().items())
          .allMatch(job -> job.groups().getFirst().env() == null);
      assertThat(cluster.client().cancel("1").value().state()).isEqualTo(JobState.CANCELLED);
      assertThat(cluster.log()).noneMatch(line -> line.contains("ERROR"));
    }
  }
}
