package dev.candor.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.ActivityView;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.ChangeView;
import dev.candor.model.api.ConfigView;
import dev.candor.model.api.DryRunView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.LoginView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.Problem;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.api.Role;
import dev.candor.model.api.StandingView;
import dev.candor.model.api.TokenView;
import dev.candor.model.api.UsageView;
import dev.candor.model.api.WhyView;
import dev.candor.model.history.History;
import dev.candor.model.job.JobReader;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Coded;
import dev.candor.model.text.Json;
import dev.candor.server.Api;
import dev.candor.server.Running;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Holds the hand-written description against the routes, their roles and the records. */
class OpenApiTest extends Running {
  private static final List<Route> ROUTES =
      HttpApi.routes(
          new Services(null, null, null, null, null, null, null, null, null, null, null, null));

  private JsonNode description;

  @BeforeEach
  void fetch() {
    description = admin.get("/openapi.json").json();
  }

  @Test
  void itHasEveryRouteWithItsParametersAndNoOther() {
    Map<String, List<String>> real = new TreeMap<>(Map.of("GET " + AgentMessage.PATH, List.of()));
    ROUTES.forEach(
        route -> real.put(route.method().name() + " " + route.path(), route.parameters()));
    Map<String, List<String>> described = new TreeMap<>();
    operations()
        .forEach(
            (name, operation) ->
                described.put(
                    name,
                    operation
                        .path("parameters")
                        .valueStream()
                        .filter(parameter -> parameter.get("in").asString().equals("query"))
                        .map(parameter -> parameter.get("name").asString())
                        .toList()));

    assertThat(described).isEqualTo(real);
  }

  @Test
  void everyRouteLetsInExactlyTheRolesThatItLists() {
    Map<String, Api> roles =
        Coded.codes(Role.class).stream()
            .collect(Collectors.toMap(role -> role, role -> admin.as("ann", role)));
    Map<String, JsonNode> operations = operations();
    operations.remove("GET " + AgentMessage.PATH);
    operations.forEach(
        (name, operation) -> {
          String[] request = name.replaceAll("\\{\\w+}", "0").split(" ", 2);
          List<String> listed = strings(operation.at("/security/0/token"));
          int open = name.equals("GET /healthz") ? 200 : 401;
          assertThat(admin.with(null).send(request[0], request[1], "").status())
              .as(name)
              .isEqualTo(open);
          assertThat(admin.with("wrong").send(request[0], request[1], "").status())
              .as(name)
              .isEqualTo(open);
          roles.forEach(
              (role, api) ->
                  assertThat(api.send(request[0], request[1], "").status() != 403)
                      .as(name + " for " + role)
                      .isEqualTo(open == 200 || listed.contains(role)));
        });
  }

  @Test
  void itsSchemasHaveTheFieldsOfTheRecords() {
    Stream.of(
            JobView.class,
            AttemptView.class,
            WhyView.class,
            NodeView.class,
            QueueView.class,
            StandingView.class,
            ActivityView.class,
            LoginView.class,
            ConfigView.class,
            ReceiptView.class,
            PreemptionTotals.class,
            TokenView.class,
            ChangeView.class,
            DryRunView.class,
            History.class,
            Problem.class)
        .forEach(
            type ->
                check(
                    description.at(
                        "/components/schemas/" + type.getSimpleName().replace("View", "")),
                    type));

    check(description.at("/components/schemas/UsageReport"), UsageView.class);
    assertThat(description.at("/components/schemas/JobRequest/properties").propertyNames())
        .containsExactlyInAnyOrderElementsOf(JobReader.KEYS);
    assertThat(description.findValues("$ref"))
        .allMatch(target -> description.at(target.asString().substring(1)).isObject());
  }

  private void check(JsonNode written, Type type) {
    JsonNode schema = written.has("oneOf") ? written.at("/oneOf/0") : written;
    schema =
        schema.has("$ref") ? description.at(schema.get("$ref").asString().substring(1)) : schema;
    switch (type) {
      case ParameterizedType list when list.getRawType() == List.class ->
          check(schema.path("items"), list.getActualTypeArguments()[0]);
      case ParameterizedType map -> {
        check(schema.path("additionalProperties"), map.getActualTypeArguments()[1]);
        if (map.getActualTypeArguments()[0] != String.class) {
          check(schema.path("propertyNames"), map.getActualTypeArguments()[0]);
        }
      }
      case Class<?> choice when choice.isEnum() ->
          assertThat(strings(schema.path("enum")))
              .isEqualTo(strings(Json.MAPPER.valueToTree(choice.getEnumConstants())));
      case Class<?> amounts when amounts == Resources.class || amounts == ResourceSeconds.class ->
          check(schema.path("additionalProperties"), double.class);
      case Class<?> any when any == Object.class -> assertThat(schema.propertyNames()).isEmpty();
      case Class<?> record when record.isRecord() -> checkRecord(schema, record);
      default ->
          assertThat(schema.path("type").toString())
              .as(type.getTypeName())
              .contains(jsonType((Class<?>) type));
    }
  }

  private void checkRecord(JsonNode schema, Class<?> record) {
    List<String> names = new ArrayList<>();
    for (RecordComponent field : record.getRecordComponents()) {
      String name = field.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
      names.add(name);
      JsonNode property = schema.at("/properties/" + name);
      boolean mayLack =
          property.toString().contains("\"null\"")
              || !strings(schema.path("required")).contains(name);
      assertThat(mayLack)
          .as(record + " " + name)
          .isEqualTo(field.getAnnotatedType().isAnnotationPresent(Nullable.class));
      check(property, field.getGenericType());
    }
    assertThat(schema.path("properties").propertyNames()).containsExactlyElementsOf(names);
  }

  private static String jsonType(Class<?> type) {
    return switch (type.getSimpleName().toLowerCase(Locale.ROOT)) {
      case "int", "integer", "long" -> "integer";
      case "double" -> "number";
      case "boolean" -> "boolean";
      default -> "string";
    };
  }

  private Map<String, JsonNode> operations() {
    Map<String, JsonNode> operations = new TreeMap<>();
    description
        .get("paths")
        .forEachEntry(
            (path, methods) ->
                methods.forEachEntry(
                    (method, operation) ->
                        operations.put(method.toUpperCase(Locale.ROOT) + " " + path, operation)));
    return operations;
  }

  private static List<String> strings(JsonNode array) {
    return array.valueStream().map(JsonNode::asString).toList();
  }
}
