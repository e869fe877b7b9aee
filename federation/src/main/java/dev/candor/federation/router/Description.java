package dev.candor.federation.router;

import static java.util.Objects.requireNonNull;

import dev.candor.federation.calls.Ask;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.text.Json;
import dev.candor.server.http.Route;
import dev.candor.server.http.ServiceRoutes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** A router's API in OpenAPI: a cluster's, and what the router adds to that. */
final class Description {
  private Description() {}

  static byte[] of(List<Route> routes) {
    ObjectNode whole;
    try (InputStream additions = Description.class.getResourceAsStream("openapi.json")) {
      whole =
          Json.MAPPER
              .readerForUpdating(Json.MAPPER.readTree(ServiceRoutes.description()))
              .readValue(requireNonNull(additions));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    ObjectNode paths = whole.withObjectProperty("paths");
    paths.remove(AgentMessage.PATH);
    for (Route route : routes) {
      if (route.parameters().contains(Ask.CLUSTER)) {
        paths
            .withObjectProperty(route.path())
            .withObjectProperty(route.method().name().toLowerCase(Locale.ROOT))
            .withArrayProperty("parameters")
            .add(whole.at("/components/parameters/Cluster"));
      }
    }
    for (String merged :
        List.of(
            "JobPage",
            "NodePage",
            "QueuePage",
            "StandingPage",
            "Activity",
            "ReceiptPage",
            "UsageReport",
            "PreemptionTotals")) {
      whole
          .withObject("/components/schemas/" + merged + "/properties")
          .setAll(whole.withObject("/components/schemas/Merged/properties"));
    }
    return Json.MAPPER.writeValueAsBytes(whole);
  }
}
