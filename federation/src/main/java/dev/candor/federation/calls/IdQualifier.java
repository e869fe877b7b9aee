package dev.candor.federation.calls;

import dev.candor.model.job.JobId;
import dev.candor.model.text.Json;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Puts a cluster's name before each job's number in the id fields of one of its answers. It works
 * on the JSON, so that the fields of a newer cluster pass. Sentences come with the right ids
 * already.
 */
record IdQualifier(String cluster) {
  private static final Set<String> PARTS =
      Set.of(
          "items",
          "waiting",
          "holders",
          "endings",
          "jobs",
          "stopped",
          "reserved",
          "dependencies",
          "attempts",
          "failures");

  private static final Set<String> IDS =
      Set.of(
          "id",
          "job",
          "for_job",
          "after",
          "after_any",
          "after_failure",
          "after_start",
          "after_each",
          "blockers");

  void qualify(ObjectNode answer) {
    for (Map.Entry<String, JsonNode> field : answer.properties()) {
      String key = field.getKey();
      JsonNode value = field.getValue();
      if (PARTS.contains(key)) {
        (value.isArray() ? value.valueStream() : Stream.of(value))
            .filter(JsonNode::isObject)
            .forEach(part -> qualify((ObjectNode) part));
      } else if (IDS.contains(key)) {
        field.setValue(qualified(value));
      }
    }
  }

  private JsonNode qualified(JsonNode value) {
    if (value.isArray()) {
      return Json.MAPPER
          .createArrayNode()
          .addAll(value.valueStream().map(this::qualified).toList());
    }
    return value.isString() && value.asString().matches("\\d{1,18}")
        ? StringNode.valueOf(new JobId(cluster, Long.parseLong(value.asString())).toString())
        : value;
  }
}
