package dev.candor.server.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.Role;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobReader;
import dev.candor.model.job.WaitReason;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.text.Coded;
import dev.candor.server.Api;
import dev.candor.server.Running;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Holds the description against what the routes really do, and finds gaps in its notes. */
class OpenApiTest extends Running {

  private JsonNode description;

  @BeforeEach
  void fetch() {
    description = admin.get("/openapi.json").json();
  }

  @Test
  void everyOperationAndParameterIsExplained() {
    assertThat(operations())
        .hasSizeGreaterThan(30)
        .allSatisfy(
            (_, operation) -> {
              assertThat(operation.propertyNames()).contains("operationId", "summary");
              assertThat(operation.path("responses").size()).isGreaterThan(1);
              assertThat(operation.path("parameters"))
                  .allMatch(parameter -> parameter.has("description") || parameter.has("required"));
            });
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
          // This server has no identity provider.
          int open = name.equals("GET /healthz") ? 200 : name.contains("/sign-ins") ? 404 : 401;
          assertThat(admin.with(null).send(request[0], request[1], "").status())
              .as(name)
              .isEqualTo(name.endsWith("/sign-ins/outcome") ? 401 : open);
          assertThat(admin.with("wrong").send(request[0], request[1], "").status())
              .as(name)
              .isEqualTo(open);
          roles.forEach(
              (role, api) ->
                  assertThat(api.send(request[0], request[1], "").status() != 403)
                      .as(name + " for " + role)
                      .isEqualTo(open != 401 || listed.contains(role)));
        });
  }

  @Test
  void itsSchemasFollowTheRecords() {
    assertThat(description.at("/components/schemas/Waiting/properties/for_job/type"))
        .hasToString("[\"string\",\"null\"]");
    assertThat(strings(description.at("/components/schemas/Problem/required")))
        .containsExactly("type", "title", "status", "detail");
    assertThat(strings(description.at("/components/schemas/WaitReason/enum")))
        .isEqualTo(Coded.codes(WaitReason.class));
    assertThat(description.at("/components/schemas/JobRequest/properties").propertyNames())
        .containsExactlyInAnyOrderElementsOf(JobReader.KEYS);
    assertThat(description.at("/components/schemas/JobOptions/properties").propertyNames())
        .containsExactlyElementsOf(JobOptions.KEYS);
    assertThat(
            description
                .at("/paths/~1v1~1jobs/get/parameters")
                .valueStream()
                .filter(each -> each.path("name").asString().equals("limit"))
                .map(each -> each.get("schema").toString()))
        .containsExactly("{\"type\":\"integer\",\"minimum\":1,\"maximum\":10000,\"default\":100}");
    assertThat(description.findValues("$ref"))
        .allMatch(target -> description.at(target.asString().substring(1)).isObject());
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
