package dev.candor.federation.homes;

import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobFile;
import dev.candor.model.text.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Writes a job file anew for another cluster, where its dependencies go by other numbers. */
final class JobText {
  private JobText() {}

  /**
   * The file as JSON. Every value stays the text that it was.
   *
   * @param afters the new dependencies of each job to keep, by its place in the file
   */
  static String rewrite(String text, JobFile file, SortedMap<Integer, List<Dependency>> afters) {
    Value root = Document.parse(text);
    List<Value> jobs = file.isList() ? root.members().getFirst().items() : List.of(root);
    ArrayNode kept = Json.MAPPER.createArrayNode();
    afters.forEach(
        (place, after) -> {
          ObjectNode job = kept.addObject();
          jobs.get(place).members().stream()
              .filter(field -> !Dependency.Condition.KEYS.contains(Fields.normalize(field.key())))
              .forEach(field -> job.set(field.key(), tree(field)));
          Dependency.asWritten(after)
              .forEach((key, items) -> job.set(key, Json.MAPPER.valueToTree(items)));
        });
    return Json.MAPPER
        .writer()
        .with(JsonWriteFeature.ESCAPE_NON_ASCII)
        .writeValueAsString(file.isList() ? Map.of("jobs", kept) : kept.get(0));
  }

  /** An earlier job's number, written so that it is not taken for the name of a job in the file. */
  static String number(long job, Set<String> names) {
    String word = Long.toString(job);
    while (names.contains(word)) {
      word = "0" + word;
    }
    return word;
  }

  private static JsonNode tree(Value value) {
    return switch (value) {
      case Value.Scalar scalar -> StringNode.valueOf(scalar.content());
      case Value.Empty _ -> NullNode.getInstance();
      case Value.Sequence list ->
          Json.MAPPER.createArrayNode().addAll(list.items().stream().map(JobText::tree).toList());
      case Value.Mapping mapping -> {
        ObjectNode object = Json.MAPPER.createObjectNode();
        mapping.members().forEach(member -> object.set(member.key(), tree(member)));
        yield object;
      }
    };
  }
}
