package dev.candor.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.terminal.Output;
import dev.candor.model.text.Json;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;

class ReportTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  private int print(List<Figure> figures, String... flags) {
    Report report = CommandLine.populateCommand(new Report(), flags);
    figures.forEach(report::add);
    return report.print(new Output(printed, 0, false));
  }

  @Test
  void aTargetIsForTheRatioIfThereIsOneAndAMissShowsInTheExitCode() {
    int code =
        print(
            List.of(
                Figure.of("Rate", 1234.5, "tasks/s").against("Peer", 62).wanting(Target.atLeast(6)),
                Figure.of("Delay", 18, "ms").against("Peer", 177).wanting(Target.atMost(0.1)),
                Figure.of("Restart", 60, "s").wanting(Target.atMost(60))));

    assertThat(printed.toString(StandardCharsets.UTF_8))
        .endsWith(
            """
            FIGURE   MEASURED       AGAINST    RATIO  TARGET       RESULT
            Rate     1,235 tasks/s  Peer: 62   19.9   at least 6   holds
            Delay    18 ms          Peer: 177  0.102  at most 0.1  MISSED
            Restart  60 s           -          -      at most 60   holds
            """);
    assertThat(code).isEqualTo(3);
  }

  @Test
  void jsonHoldsTheSameAndTheMachine() {
    Figure rate = Figure.of("Rate", 30, "tasks/s").against("Peer", 10).wanting(Target.atLeast(3));

    assertThat(print(List.of(rate), "--json")).isZero();
    JsonNode json = Json.MAPPER.readTree(printed.toByteArray());
    assertThat(json.at("/figures/0/ratio").asDouble()).isEqualTo(3);
    assertThat(json.at("/figures/0/target/at_least").asDouble()).isEqualTo(3);
    assertThat(json.at("/figures/0/holds").asBoolean()).isTrue();
    assertThat(json.at("/setting/hardware").asString()).contains("cores");
  }

  @Test
  void theMedianOfAnEvenNumberIsBetweenTheMiddleTwo() {
    Samples samples = new Samples();
    List.of(9, 1, 4, 2).forEach(samples::add);

    assertThat(samples.median()).isEqualTo(3);
    assertThat(samples.quantile(1)).isEqualTo(9);
  }
}
