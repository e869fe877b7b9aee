package dev.candor.model.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExpansionTest {
  private static final String GROUPS =
      IntStream.range(0, 64)
          .mapToObj(group -> "g" + group + ": {}")
          .collect(Collectors.joining(",", "groups: {", "}"));

  @Test
  void whatAJobGivesItsGroupsCountsForEach() {
    String job = "command: x, env: {A: %s}".formatted("v".repeat(200_000));

    assertThat(JobFile.parse("{" + job + "}").jobs()).hasSize(1);
    assertThatThrownBy(() -> JobFile.parse("{" + job + ", " + GROUPS + "}"))
        .hasMessageContaining("this job is past the limit of 8 MiB");
  }

  @Test
  void soDoesEachAliasOfSuchAJob() {
    String first = "jobs: [&a {command: x, env: {A: %s}, %s}".formatted("v".repeat(20_000), GROUPS);

    assertThat(JobFile.parse(first + ", *a".repeat(10) + "]").jobs()).hasSize(11);
    assertThatThrownBy(() -> JobFile.parse(first + ", *a".repeat(200) + "]"))
        .hasMessageContaining("this file is past the limit of 32 MiB");
  }
}
