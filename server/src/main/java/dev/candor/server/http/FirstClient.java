package dev.candor.server.http;

import dev.candor.model.job.OnDisconnect;
import dev.candor.model.text.Json;
import io.javalin.http.Context;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The command and the client of the first release fail on a value of {@code on_disconnect} that
 * they do not know, so they are told of no {@code pause}.
 */
final class FirstClient {
  private static final String FIELD = "on_disconnect";

  private FirstClient() {}

  /** Later ones name themselves. */
  static boolean isAsking(Context request) {
    return "application/json, */*".equals(request.header("Accept"))
        && Objects.toString(request.header("User-Agent"), "").startsWith("Java/");
  }

  static Object adapt(Context request, Object reply) {
    if (!isAsking(request)) {
      return reply;
    }
    JsonNode tree = Json.MAPPER.valueToTree(reply);
    for (JsonNode job : tree.findParents(FIELD)) {
      // A label may have that name too, but no label is a truth value.
      if (job.path("gang").isBoolean()
          && job.path(FIELD).asString("").equals(OnDisconnect.PAUSE.code())) {
        ((ObjectNode) job).putNull(FIELD);
      }
    }
    return tree;
  }
}
