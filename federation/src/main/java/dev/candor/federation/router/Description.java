package dev.candor.federation.router;

import dev.candor.model.api.ClusterView;
import dev.candor.model.api.MoveView;
import dev.candor.model.api.PolicyView;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.server.http.OpenApi;
import dev.candor.server.http.Route;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A router's API in OpenAPI: a cluster's, and what the router adds to that. */
final class Description {
  private Description() {}

  static JsonNode of(List<Route> routes) {
    ObjectNode whole =
        new OpenApi(ClusterView.class, PolicyView.class, MoveView.class)
            .withNotesBeside(Description.class)
            .describe(routes);
    whole.withObjectProperty("paths").remove(AgentMessage.PATH);
    for (String merged :
        List.of(
            "JobPage",
            "NodePage",
            "WindowPage",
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
    return whole;
  }
}
