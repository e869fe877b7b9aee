package dev.candor.server.http;

import dev.candor.model.history.ChangeView;
import dev.candor.server.intake.Cost;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Tells who changed what. Only admins may ask, since it names tokens. */
public record ChangeRoute(BiFunction<Long, Integer, List<Map.Entry<Long, ChangeView>>> before) {
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/changes", Route.Access.ADMINS, this::list, "limit", "cursor")
            .costing(Cost.LIST));
  }

  private void list(Call call) {
    int limit = call.query().limit(100);
    long cursor = call.query().cursor(1).map(List::getFirst).orElse(Long.MAX_VALUE);
    call.reply(
        Pages.of(
            before.apply(cursor, limit + 1),
            limit,
            row -> row.getKey().toString(),
            rows -> rows.stream().map(Map.Entry::getValue).toList()));
  }
}
