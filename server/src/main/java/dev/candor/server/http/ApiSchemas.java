package dev.candor.server.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.access.SignInView;
import dev.candor.model.api.DryRunView;
import dev.candor.model.api.Page;
import dev.candor.model.api.UsageView;
import dev.candor.model.history.ActivityView;
import dev.candor.model.history.ChangeView;
import dev.candor.model.history.JobAction;
import dev.candor.model.history.PastJob;
import dev.candor.model.history.TasksView;
import dev.candor.model.history.UseView;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.Topology;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Json;
import dev.candor.model.window.WindowView;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The JSON schemas of the API's records, made from their components. */
final class ApiSchemas {
  /** Those that are not named as their class is, less any "View". */
  private static final Map<Class<?>, String> NAMES =
      Map.ofEntries(
          Map.entry(ActivityView.Waiting.class, "WaitingCount"),
          Map.entry(ChangeView.Subject.class, "ChangeSubject"),
          Map.entry(DryRunView.Start.class, "DryRunStart"),
          Map.entry(DryRunView.Stopped.class, "DryRunStop"),
          Map.entry(JobAction.Kind.class, "JobActionKind"),
          Map.entry(JobAction.Terms.class, "JobTerms"),
          Map.entry(StepMessage.Kind.class, "StepKind"),
          Map.entry(PastJob.Group.class, "PastGroup"),
          Map.entry(SignInView.Outcome.class, "SignInOutcome"),
          Map.entry(UsageView.class, "UsageReport"),
          Map.entry(UsageView.Total.class, "UsageTotal"),
          Map.entry(TasksView.Failure.class, "TaskFailure"),
          Map.entry(UseView.Interval.class, "UseInterval"),
          Map.entry(WindowView.State.class, "WindowState"));

  private final ObjectNode all = Json.MAPPER.createObjectNode();

  /** These, and all that they refer to. */
  ApiSchemas(List<Class<?>> records) {
    records.forEach(this::of);
    ObjectNode options = all.putObject("JobOptions").put("type", "object").putObject("properties");
    RecordComponent[] fields = JobOptions.class.getRecordComponents();
    for (int i = 0; i < fields.length; i++) {

      options.set(JobOptions.KEYS.get(i), of(fields[i].getGenericType()));
    }
    all.withObject("/Job/properties").set("options", reference("JobOptions"));
    all.withObject("/PastJob/properties").set("options", reference("JobOptions"));
  }

  /** By name. */
  ObjectNode all() {
    return all;
  }

  /** A name that ends in "Page" is that of a page of the schema before it. */
  ObjectNode reference(String name) {
    if (name.endsWith("Page") && !all.has(name)) {
      ObjectNode page = all.putObject(name).put("description", "Part of a list.");
      describeRecord(page, Page.class);
      page.withObject("/properties/next")
          .put("description", "The cursor of the following part, or null at the end.");
      page.withObject("/properties/items").set("items", reference(name.replaceFirst("Page$", "")));
    }
    return Json.MAPPER.createObjectNode().put("$ref", "#/components/schemas/" + name);
  }

  private ObjectNode of(Type type) {
    ObjectNode schema = Json.MAPPER.createObjectNode();
    return switch (type) {
      case ParameterizedType list when list.getRawType() == List.class ->
          schema.put("type", "array").set("items", of(list.getActualTypeArguments()[0]));
      case ParameterizedType map -> {
        Type[] parts = map.getActualTypeArguments();
        schema.put("type", "object").set("additionalProperties", of(parts[1]));
        yield parts[0] == String.class ? schema : schema.set("propertyNames", of(parts[0]));
      }
      case Class<?> text when text == Duration.class || text == TaskList.class ->
          schema.put("type", "string");
      case Class<?> written when written == Topology.class ->
          schema.put("type", "object").set("additionalProperties", of(String.class));
      case Class<?> named when named.isRecord() || named.isEnum() || named == Resources.class ->
          named(named);
      case Class<?> plain ->
          switch (plain.getSimpleName().toLowerCase(Locale.ROOT)) {
            case "int", "integer", "long" -> schema.put("type", "integer");
            case "double" -> schema.put("type", "number");
            case "boolean" -> schema.put("type", "boolean");
            case "string" -> schema.put("type", "string");
            case "instant" -> schema.put("type", "string").put("format", "date-time");
            case "object" -> schema;
            default -> throw new IllegalStateException("no schema is known for " + plain);
          };
      default -> schema; // The item of a page.
    };
  }

  private ObjectNode named(Class<?> type) {
    String name = NAMES.getOrDefault(type, type.getSimpleName().replace("View", ""));
    if (!all.has(name)) {
      ObjectNode schema = all.putObject(name);
      if (type.isEnum()) {
        schema.put("type", "string").set("enum", Json.MAPPER.valueToTree(type.getEnumConstants()));
      } else if (type == Resources.class || type == ResourceSeconds.class) {
        schema.put("type", "object").set("additionalProperties", of(double.class));
      } else {
        describeRecord(schema, type);
      }
    }
    return reference(name);
  }

  private void describeRecord(ObjectNode schema, Class<?> type) {
    ArrayNode required = schema.put("type", "object").putArray("required");
    for (RecordComponent field : type.getRecordComponents()) {
      String name = field.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
      ObjectNode value = of(field.getGenericType());
      // A field with this annotation is left out of the JSON where it would be null.
      if (!field.getAccessor().isAnnotationPresent(JsonInclude.class)) {
        required.add(name);
        value =
            field.getAnnotatedType().isAnnotationPresent(Nullable.class) ? orNull(value) : value;
      }
      schema.withObjectProperty("properties").set(name, value);
    }
  }

  private static ObjectNode orNull(ObjectNode schema) {
    if (schema.has("type")) {
      return schema.set("type", schema.arrayNode().add(schema.get("type")).add("null"));
    }
    return schema
        .objectNode()
        .set("oneOf", schema.arrayNode().add(schema).add(schema.objectNode().put("type", "null")));
  }
}
