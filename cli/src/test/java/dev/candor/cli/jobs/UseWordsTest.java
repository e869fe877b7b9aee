package dev.candor.cli.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Screen;
import dev.candor.model.api.AttemptView;
import java.util.List;
import org.junit.jupiter.api.Test;

class UseWordsTest {
  private final UseWords words = new UseWords(new Screen().context());

  /** It has run for 100 seconds. */
  private static AttemptView attempt(int task, String resources, String usage) {
    return Screen.view(
        AttemptView.class,
        "{'task': %s, 'attempt': 1, 'started_at': '2026-03-01T11:58:20Z', 'resources': {%s}, 'usage': {%s}}"
            .formatted(task, resources, usage));
  }

  @Test
  void useStandsBesideTheRequest() {
    List<AttemptView> one =
        List.of(
            attempt(
                0,
                "'cpu': 4, 'memory': 17179869184",
                "'cpu_seconds': 90, 'throttled_seconds': 2, 'peak_memory_bytes': 1181116006, 'memory_bytes': 943718400"));
    assertThat(words.cpu(one))
        .isEqualTo("1m30s; on average 0.9 of the 4 CPUs asked for; throttled for 2s");
    assertThat(UseWords.memory(one)).isEqualTo("peak 1.1 GiB of the 16 GiB asked for; 900 MiB now");
  }

  @Test
  void whatWasNotMeasuredIsNeverCountedAs0() {
    AttemptView unmeasured = attempt(0, "'cpu': 1", "");
    assertThat(words.cpu(List.of(unmeasured))).isEqualTo("not measured");
    assertThat(UseWords.memory(List.of(unmeasured))).isEqualTo("not measured");

    List<AttemptView> three =
        List.of(
            unmeasured,
            attempt(1, "'cpu': 1", "'cpu_seconds': 100, 'peak_memory_bytes': 2097152"),
            attempt(2, "'cpu': 1", "'cpu_seconds': 50, 'peak_memory_bytes': 1048576"));
    assertThat(words.cpu(three))
        .isEqualTo("2m30s in 2 attempts; on average 0.75 of the 1 CPU asked for");
    assertThat(UseWords.memory(three))
        .isEqualTo("peak 2 MiB, with none asked for, in task 1, attempt 1");
  }

  @Test
  void gpusShowOnlyForAttemptsThatHoldThem() {
    String use = "'gpu_seconds': 60, 'peak_gpu_memory_bytes': 1073741824, 'gpu_idle_seconds': 20";
    AttemptView measured = attempt(0, "'gpu': 2", use);
    AttemptView unmeasured = attempt(1, "'gpu': 2", "");
    assertThat(words.gpu(List.of(measured)))
        .isEqualTo(
            "busy for 1m; on average 30% of 2 GPUs; peak memory 1 GiB; idle for the last 20s");
    assertThat(words.gpu(List.of(measured, unmeasured)))
        .isEqualTo("busy for 1m in 1 attempt; on average 30% of those held; peak memory 1 GiB");
    assertThat(words.gpu(List.of(unmeasured))).isEqualTo("not measured");
    assertThat(words.gpu(List.of(attempt(0, "'cpu': 1", "")))).isNull();
  }
}
