package dev.candor.model.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.text.Json;
import org.junit.jupiter.api.Test;

class JobOptionsTest {
  @Test
  void everyOptionIsWrittenAsAFileGivesItAndReadsBack() {
    String file =
        """
        {"gang":true,"service":true,"priority":-3,"max_parallel":4,"retry_delay":"12000d1ms","grace":"1h2s",\
        "on_disconnect":"stop","scratch":true,"inherit_env":false,"output":"/logs/%t"}""";
    JobOptions options =
        JobFile.parse(file.replace("{", "{command: work, ")).jobs().getFirst().options();

    assertThat(options.asWritten()).containsOnlyKeys(JobOptions.KEYS);
    assertThat(Json.MAPPER.writeValueAsString(options.asWritten())).isEqualTo(file);
    assertThat(JobOptions.of(options.asWritten())).isEqualTo(options);
    assertThat(options.forOthers().asWritten())
        .doesNotContainKey("output")
        .containsEntry("priority", -3);
  }
}
