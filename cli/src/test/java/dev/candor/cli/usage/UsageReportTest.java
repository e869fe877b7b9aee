package dev.candor.cli.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.cli.Screen;
import dev.candor.model.api.UsageView;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UsageReportTest {
  private static final String TOTAL =
      """
      'attempts': 12, 'asked': {'cpu': 720000, 'gpu': 18, 'memory': 38654705664000},
      'measured': {'cpu': 720000, 'memory': 19327352832000}, 'used': {'cpu': 180000.5, 'memory': 3865470566400},
      'lost': {'cpu': 5400}, 'waited_seconds': {'resources': 600, 'queue_limit': 7200}
      """;
  private static final UsageView USAGE =
      Screen.view(
          UsageView.class,
          """
          {'all': {'name': '', %1$s},
           'queues': [{'name': 'lab', 'cure': 'limit', 'advice': 'raise its max', %1$s}],
           'users': [{'name': '=bob', 'asked': {}, 'measured': {}, 'used': {}, 'lost': {}, 'waited_seconds': {'held': 5}}],
           'forecasts': {'count': 9, 'median_error_seconds': 120, 'median_signed_error_seconds': -30,
                         'count_by_limits': 7, 'median_error_by_limits_seconds': 3600}}
          """
              .formatted(TOTAL));

  @Test
  void theTableIsInHoursAndSaysWhatWasNotMeasured() {
    Screen screen = new Screen();
    new UsageText(screen.context().out(), USAGE).print();
    assertThat(screen.text())
        .isEqualTo(
            """

            WHO        ATTEMPTS  HOURS OF      ASKED  USED                       LOST
            queue lab  12        cpu           200    50 (25%)                   1.5
                                 gpu           0.005  not measured               0
                                 memory (GiB)  10     1 (20% of the 5 measured)  0

            WHO        WAITED  FOR
            queue lab  2h10m   2h queue_limit, 10m resources
            user =bob  5s      5s held

            WHO        CURE   WHY
            queue lab  limit  raise its max

            Forecasts: over 9 jobs, the expected start was off by a median of 2m, and jobs tended to start
            sooner. From time limits alone it was off by 1h, over 7 jobs.
            """);
  }

  @Test
  void theCsvIsExactAndLeavesWhatWasNotMeasuredEmpty() {
    List<List<String>> rows =
        UsageCsv.of(USAGE).lines().map(line -> List.of(line.split(",", -1))).toList();
    Map<String, String> lab =
        IntStream.range(0, rows.getFirst().size())
            .boxed()
            .collect(Collectors.toMap(rows.getFirst()::get, rows.get(1)::get));
    assertThat(lab)
        .contains(
            entry("name", "lab"),
            entry("cure", "limit"),
            entry("waited_queue_limit_seconds", "7200"),
            entry("used_cpu_seconds", "180000.5"),
            entry("used_gpu_seconds", ""),
            entry("asked_memory_seconds", "38654705664000"),
            entry("lost_cpu_seconds", "5400"));
    assertThat(rows.get(2)).startsWith("user", "'=bob");
    assertThat(rows).hasSize(4).allMatch(row -> row.size() == lab.size());
  }
}
