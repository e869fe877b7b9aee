package dev.candor.client;

import dev.candor.model.api.Page;
import dev.candor.model.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.node.ObjectNode;

/** A list on the server, which is fetched only when one of these methods asks for it. */
public final class Listing<T> {
  private static final int LARGEST_PAGE = 10_000;

  private final Transport transport;
  private final Route route;
  private final Class<T> type;

  Listing(Transport transport, Route route, Class<T> type) {
    this.transport = transport;
    this.route = route;
    this.type = type;
  }

  /** One page of up to 10,000 items, from the start or from an earlier page's {@code next}. */
  public Reply<Page<T>> page(int limit, @Nullable String cursor) {
    return reply(
        transport.json("GET", route.with("limit", limit).with("cursor", cursor), null, Map.of()));
  }

  /** The first items as one page, in as many requests as it takes. */
  public Reply<Page<T>> first(int limit) {
    List<Reply<Page<T>>> pages = new ArrayList<>();
    List<T> items = new ArrayList<>();
    String next = null;
    do {
      pages.add(page(Math.min(limit - items.size(), LARGEST_PAGE), next));
      items.addAll(pages.getLast().value().items());
      next = pages.getLast().value().next();
    } while (next != null && items.size() < limit);
    return pages.size() == 1
        ? pages.getFirst()
        : Reply.joining(pages, new Page<>(items, next), () -> joined(pages));
  }

  private String joined(List<Reply<Page<T>>> pages) {
    ObjectNode whole = tree(pages.getFirst());
    for (Reply<?> page : pages.subList(1, pages.size())) {
      ObjectNode more = tree(page);
      whole.withArrayProperty("items").addAll(more.withArrayProperty("items"));
      whole.set("next", more.get("next"));
      if (more.path("partial").asBoolean(false)) {
        whole
            .put("partial", true)
            .withArrayProperty("missing")
            .addAll(more.withArrayProperty("missing"));
      }
    }
    return Json.MAPPER.writeValueAsString(whole);
  }

  /** Every item, as one page. */
  public Reply<Page<T>> all() {
    return first(Integer.MAX_VALUE);
  }

  /** Amounts keep every digit. */
  private static ObjectNode tree(Reply<?> reply) {
    return reply.read(
        json ->
            Json.MAPPER
                .readerFor(ObjectNode.class)
                .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .<ObjectNode>readValue(json));
  }

  Reply<Page<T>> reply(String json) {
    return new Reply<>(
        transport.server(),
        json,
        text ->
            Json.MAPPER.readValue(
                text, Json.MAPPER.getTypeFactory().constructParametricType(Page.class, type)));
  }
}
