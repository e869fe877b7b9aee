package dev.candor.federation.calls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.text.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class IdQualifierTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {"id":"7","after":["1","2"],"waiting":{"for_job":"3"}}   | {"id":"e-7","after":["e-1","e-2"],"waiting":{"for_job":"e-3"}}
      {"items":[{"id":"7.0.1-a","for_job":null}]}              | {"items":[{"id":"7.0.1-a","for_job":null}]}
      {"name":"job 1","labels":{"job":"1"},"groups":[{"command":["candor update 1"]}]} | {"name":"job 1","labels":{"job":"1"},"groups":[{"command":["candor update 1"]}]}
      """)
  void numbersBecomeIdsAndUsersTextStays(String given, String expected) {
    ObjectNode answer = (ObjectNode) Json.MAPPER.readTree(given);
    new IdQualifier("e").qualify(answer);
    assertThat(answer).hasToString(expected);
  }
}
