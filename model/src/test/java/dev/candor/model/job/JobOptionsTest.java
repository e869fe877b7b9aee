package dev.candor.model.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.text.Json;
import org.junit.jupiter.api.Test;

class JobOptionsTest {
  @Test
  void everyOptionIsWrittenAsAFileGivesItAndReadsBack() {
    String file =
        """
        {"gang":true,"service":true,"priority":-3,"max_parallel":4,"retry_delay":"12000d1ms","grace":"1h2s",\
        "on_disconnect":"stop","scratch":true,"inherit_env":false,"output":"/logs/%t",\
        "max_failures":2,"indexes":"1-3,7","only":"3,7","not_before":"2030-01-02T03:04:05Z",\
        "warn":{"before":"5m","main_only":true,"signal":"USR1"},"interactive":true,"one_per_node":true,"exclusive":true,\
        "avoid_nodes":["a"],"only_nodes":["b","c"],"launcher":true,"once":true,"hold":true,"task_ids":true,"cancel_releases":true,\
        "any_dependency":true,"notify":["start","near_limit"],"ramp":true,"topology":{"prefer":"rack","wait":"5m"}}""";
    JobOptions options = JobOptions.read(new Fields(Document.parse(file), JobOptions.KEYS), false);

    assertThat(options.asWritten()).containsOnlyKeys(JobOptions.KEYS);
    assertThat(Json.MAPPER.writeValueAsString(options.asWritten())).isEqualTo(file);
    assertThat(JobOptions.of(options.asWritten())).isEqualTo(options);
    assertThat(options.forOthers().asWritten())
        .doesNotContainKey("output")
        .containsEntry("priority", -3);
  }
}
