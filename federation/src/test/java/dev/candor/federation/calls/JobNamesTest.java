package dev.candor.federation.calls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.text.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class JobNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {"id":"7","after":["1","2"],"waiting":{"for_job":"3"}}   | {"id":"e-7","after":["e-1","e-2"],"waiting":{"for_job":"e-3"}}
      {"items":[{"id":"7.0.1-a","for_job":null}]}              | {"items":[{"id":"7.0.1-a","for_job":null}]}
      {"message":"kept for job 3 (job 4 $1), and 2 jobs"}      | {"message":"kept for job e-3 (job 4 $1), and 2 jobs"}
      {"notes":["with jobs 1, 2 and 5 more released"]}         | {"notes":["with jobs e-1, e-2 and 5 more released"]}
      {"detail":"no job here is named \\"job 5\\""}            | {"detail":"no job here is named \\"job 5\\""}
      {"remedies":[{"command":"candor update 4 --cpu 2"}]}     | {"remedies":[{"command":"candor update e-4 --cpu 2"}]}
      {"remedies":[{"command":"candor release 4 5"}]}          | {"remedies":[{"command":"candor release e-4 e-5"}]}
      {"remedies":[{"command":"candor resume 12"}]}            | {"remedies":[{"command":"candor resume 12 --cluster e"}]}
      {"name":"job 1","labels":{"job":"1"},"groups":[{"command":["candor update 1"]}]} | {"name":"job 1","labels":{"job":"1"},"groups":[{"command":["candor update 1"]}]}
      """)
  void numbersBecomeIdsAndUsersTextStays(String given, String expected) {
    ObjectNode answer = (ObjectNode) Json.MAPPER.readTree(given);
    new JobNames("e").qualify(answer);
    assertThat(answer).hasToString(expected);
  }
}
