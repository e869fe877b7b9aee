package dev.candor.server.http;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.candor.model.access.CallerView;
import dev.candor.model.access.SignInView;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.ConfigView;
import dev.candor.model.api.DryRunView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.LoginView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.Problem;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.api.StandingView;
import dev.candor.model.api.TokenView;
import dev.candor.model.api.UsageView;
import dev.candor.model.api.WhyView;
import dev.candor.model.history.ActivityView;
import dev.candor.model.history.ChangeView;
import dev.candor.model.history.History;
import dev.candor.model.history.NodeHistory;
import dev.candor.model.history.TasksView;
import dev.candor.model.history.UseView;
import dev.candor.model.step.StepView;
import dev.candor.model.task.WaitingTasks;
import dev.candor.model.text.Json;
import dev.candor.model.waste.WasteView;
import dev.candor.model.window.WindowView;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Describes an API from its routes and records. What those cannot say, such as prose, comes from
 * notes in a file {@code openapi.yaml}, which explains its own form.
 */
public final class OpenApi {
  /** What a cluster's routes answer with, whole or in pages. */
  private static final List<Class<?>> ANSWERS =
      List.of(
          JobView.class,
          AttemptView.class,
          StepView.class,
          WaitingTasks.class,
          TasksView.class,
          UseView.class,
          CallerView.class,
          WhyView.class,
          NodeView.class,
          NodeHistory.class,
          WindowView.class,
          QueueView.class,
          StandingView.class,
          ActivityView.class,
          LoginView.class,
          SignInView.class,
          SignInView.Outcome.class,
          ConfigView.class,
          ReceiptView.class,
          PreemptionTotals.class,
          TokenView.class,
          ChangeView.class,
          DryRunView.class,
          UsageView.class,
          WasteView.class,
          History.class,
          Problem.class);

  private static final Pattern PATH_PARAMETER = Pattern.compile("\\{(\\w+)}");

  private final ObjectNode notes = Json.MAPPER.createObjectNode();
  private final ApiSchemas schemas;

  /** With a cluster's notes, and these answers besides its own. */
  public OpenApi(Class<?>... answers) {
    schemas = new ApiSchemas(Stream.concat(ANSWERS.stream(), Stream.of(answers)).toList());
    withNotesBeside(OpenApi.class);
  }

  public OpenApi withNotesBeside(Class<?> neighbour) {
    try (InputStream file = requireNonNull(neighbour.getResourceAsStream("openapi.yaml"))) {
      merge(
          notes,
          Json.MAPPER.valueToTree(
              new Load(LoadSettings.builder().build()).loadFromInputStream(file)));
      return this;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public ObjectNode describe(List<Route> routes) {
    ObjectNode document = notes.withObjectProperty("document").deepCopy();
    for (Route route : routes) {
      document
          .withObjectProperty("paths")
          .withObjectProperty(route.path())
          .set(route.method().name().toLowerCase(Locale.ROOT), operation(route));
    }
    ObjectNode written = document.withObject("/components/schemas");
    ObjectNode all = schemas.all();
    notes
        .path("descriptions")
        .forEachEntry(
            (schema, texts) ->
                texts.forEachEntry(
                    (field, text) ->
                        ((ObjectNode)
                                all.requiredAt(
                                    field.equals(".")
                                        ? "/" + schema
                                        : "/" + schema + "/properties/" + field))
                            .set("description", text)));
    merge(all, written);
    // A job takes every option, and all that a group takes.
    all.withObject("/JobRequest/properties")
        .setAll(all.withObject("/GroupRequest/properties"))
        .setAll(all.withObject("/JobOptions/properties"));
    document.withObjectProperty("components").set("schemas", all);
    return document;
  }

  private ObjectNode operation(Route route) {
    ObjectNode operation =
        notes
            .withObjectProperty("operations")
            .withObjectProperty(route.method().name() + " " + route.path())
            .deepCopy();
    JsonNode own = operation.path("parameters");
    ArrayNode parameters = operation.putArray("parameters");
    PATH_PARAMETER
        .matcher(route.path())
        .results()
        .forEach(
            name ->
                parameters.add(
                    parameter(
                        name.group(1),
                        operation.objectNode().put("in", "path").put("required", true))));
    for (String name : route.parameters()) {
      parameters.add(parameter(name, notes.path("parameters").path(name), own.path(name)));
    }
    own.forEachEntry(
        (name, note) -> {
          if (note.path("in").asString("").equals("header")) {
            parameters.add(parameter(name, note));
          }
        });
    ArrayNode security = operation.putArray("security");
    if (route.access() != Route.Access.EVERYONE) {
      security.addObject().set("token", Json.MAPPER.valueToTree(route.roles()));
    }
    for (String type : operation.has("takes") ? List.of("json", "yaml") : List.<String>of()) {
      operation
          .withObjectProperty("requestBody")
          .put("required", true)
          .withObject("/content/application~1" + type)
          .set("schema", schemas.reference(operation.get("takes").asString()));
    }
    ObjectNode responses = operation.withObjectProperty("responses");
    operation.path("gives").forEachEntry((status, names) -> responses.set(status, response(names)));
    if (responses.isEmpty()) {
      responses.putObject("204").put("description", "Done.");
    }
    operation.remove(List.of("takes", "gives"));
    responses.putObject("default").put("$ref", "#/components/responses/Problem");
    return operation;
  }

  /** Each note refines the one before it. */
  private static ObjectNode parameter(String name, JsonNode... notes) {
    ObjectNode parameter = Json.MAPPER.createObjectNode().put("name", name).put("in", "query");
    parameter.putObject("schema").put("type", "string");
    for (JsonNode note : notes) {
      if (note.isString()) {
        parameter.set("description", note);
      } else if (note.isObject()) {
        merge(parameter, note.deepCopy());
      }
    }
    return parameter;
  }

  private ObjectNode response(JsonNode names) {
    ObjectNode response = Json.MAPPER.createObjectNode();
    List<ObjectNode> choices =
        names.valueStream().map(JsonNode::asString).map(schemas::reference).toList();
    response.put(
        "description", names.valueStream().map(JsonNode::asString).collect(joining(" or ")));
    response
        .withObject("/content/application~1json")
        .set(
            "schema",
            choices.size() == 1
                ? choices.getFirst()
                : response.objectNode().set("oneOf", response.arrayNode().addAll(choices)));
    return response;
  }

  private static void merge(ObjectNode whole, JsonNode additions) {
    var _ = Json.MAPPER.readerForUpdating(whole).<ObjectNode>readValue(additions);
  }
}
