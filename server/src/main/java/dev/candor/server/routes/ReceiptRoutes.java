package dev.candor.server.routes;

import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.model.text.Json;
import dev.candor.server.access.Caller;
import dev.candor.server.http.Call;
import dev.candor.server.http.Pages;
import dev.candor.server.http.Query;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.store.ListedReceipt;
import dev.candor.store.ReceiptFilter;
import dev.candor.store.Store;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The receipts of preemptions. */
final class ReceiptRoutes {
  private final Store store;

  ReceiptRoutes(Services services) {
    this.store = services.store();
  }

  List<Route> routes() {
    return List.of(
        Route.get(
                "/v1/preemptions",
                READERS,
                this::list,
                "since",
                "until",
                "queue",
                "user",
                "limit",
                "cursor")
            .costing(Cost.LIST),
        Route.get(
                "/v1/preemptions/totals", READERS, this::totals, "since", "until", "queue", "user")
            .costing(Cost.REPORT));
  }

  private void list(Call call) {
    Query query = call.query();
    int limit = query.limit(100);
    ListedReceipt.Place after =
        query
            .cursor(2)
            .map(numbers -> new ListedReceipt.Place(numbers.getFirst(), numbers.getLast()))
            .orElse(null);
    call.reply(
        Pages.of(
            store.receipts(filter(query), after, limit + 1),
            limit,
            ReceiptRoutes::cursor,
            rows -> rows.stream().map(row -> view(row, call.caller())).toList()));
  }

  private static String cursor(ListedReceipt row) {
    return row.place().at() + "." + row.place().sequence();
  }

  /** A router merges several lists, and must be able to go on from any receipt. */
  private static Object view(ListedReceipt row, Caller caller) {
    return caller.cluster() == null
        ? row.receipt()
        : Json.MAPPER.<ObjectNode>valueToTree(row.receipt()).put("cursor", cursor(row));
  }

  private void totals(Call call) {
    call.reply(store.totals(filter(call.query())));
  }

  private static ReceiptFilter filter(Query query) {
    return new ReceiptFilter(
        query.time("since"), query.time("until"), query.name("queue"), query.name("user"));
  }
}
