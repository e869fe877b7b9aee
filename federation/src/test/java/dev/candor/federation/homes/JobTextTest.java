package dev.candor.federation.homes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobFile;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class JobTextTest {
  @Test
  void aFileThatIsWrittenAnewMeansTheSameButForItsDependencies() {
    String text =
        """
        jobs:
        - {name: gone, command: x}
        - name: "null"
          After: [gone, east-4]
          command: [echo, "010", no, "", "\\u2028\\t\\x7f😀é"]
          time_limit: 01:30:00
          queue:
          env: {A: "null", B: 1.0}
        """;
    JobFile file = JobFile.parse(text);
    JobFile again =
        JobFile.parse(
            JobText.rewrite(
                text,
                file,
                new TreeMap<>(Map.of(1, List.of(Dependency.on(Dependency.Condition.END, "4"))))));
    assertThat(again.isList()).isTrue();
    assertThat(again.jobs())
        .containsExactly(
            file.jobs()
                .getLast()
                .withNameAndAfter("null", List.of(Dependency.on(Dependency.Condition.END, "4"))));
  }

  @Test
  void aNumberIsNotTakenForAName() {
    assertThat(JobText.number(4, Set.of("4", "04"))).isEqualTo("004");
  }
}
