package dev.candor.federation.calls;

import dev.candor.model.job.JobId;
import dev.candor.model.text.Json;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Puts a cluster's name before each job's number in one of its answers. It works on the JSON, so
 * that the fields of a newer cluster pass, and enters nothing whose keys or text a user chooses.
 */
record JobNames(String cluster) {
  private static final Set<String> PARTS =
      Set.of(
          "items",
          "waiting",
          "obstacles",
          "holders",
          "remedies",
          "endings",
          "jobs",
          "stopped",
          "reserved");
  private static final Set<String> IDS = Set.of("id", "job", "for_job", "after", "blockers");
  private static final Set<String> SENTENCES =
      Set.of("message", "forecast_message", "notes", "warnings", "detail", "cause");
  private static final Pattern NUMBER = Pattern.compile("\\b\\d{1,18}\\b");

  /** A quotation, and a job's name after its number, are matched only to be passed over. */
  private static final Pattern MENTION =
      Pattern.compile(
          "\"[^\"]*\"|\\b(job \\d{1,18}|jobs \\d{1,18}(?:, \\d{1,18})*)\\b( \\([^)]*\\))?");

  private static final Pattern COMMAND =
      Pattern.compile("candor update \\d+|candor release [\\d ]+");

  void qualify(ObjectNode answer) {
    for (Map.Entry<String, JsonNode> field : answer.properties()) {
      String key = field.getKey();
      JsonNode value = field.getValue();
      if (PARTS.contains(key)) {
        (value.isArray() ? value.valueStream() : Stream.of(value))
            .filter(JsonNode::isObject)
            .forEach(part -> qualify((ObjectNode) part));
      } else if (IDS.contains(key)) {
        field.setValue(changed(value, id -> NUMBER.matcher(id).matches() ? numbers(id) : id));
      } else if (SENTENCES.contains(key)) {
        field.setValue(changed(value, this::sentence));
      } else if (key.equals("command")) {
        field.setValue(changed(value, this::command));
      }
    }
  }

  private static JsonNode changed(JsonNode value, UnaryOperator<String> change) {
    if (value.isArray()) {
      return Json.MAPPER
          .createArrayNode()
          .addAll(value.valueStream().map(item -> changed(item, change)).toList());
    }
    return value.isString() ? StringNode.valueOf(change.apply(value.asString())) : value;
  }

  private String sentence(String text) {
    return MENTION.matcher(text).replaceAll(match -> Matcher.quoteReplacement(mention(match)));
  }

  private String mention(MatchResult match) {
    return match.group(1) == null
        ? match.group()
        : numbers(match.group(1)) + Objects.toString(match.group(2), "");
  }

  /** A remedy's. */
  private String command(String text) {
    return text.startsWith("candor resume ")
        ? text + " --cluster " + cluster
        : COMMAND.matcher(text).replaceFirst(match -> numbers(match.group()));
  }

  private String numbers(String text) {
    return NUMBER
        .matcher(text)
        .replaceAll(number -> new JobId(cluster, Long.parseLong(number.group())).toString());
  }
}
