package dev.candor.federation.router;

import dev.candor.model.api.Page;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes one page of a page from each cluster.
 *
 * @param order that of each cluster's own list. Equal items go by cluster
 * @param cursor with which a cluster's list goes on after this item
 */
record Merge(Comparator<JsonNode> order, Function<JsonNode, String> cursor) {
  /** What is left of one cluster's page. */
  private record Rest(String cluster, Deque<JsonNode> items, @Nullable String next) {}

  /**
   * A cluster of {@code from} that has no page keeps its place, for as long as any other has more.
   */
  Page<JsonNode> page(NavigableMap<String, ObjectNode> pages, Cursors from, int limit) {
    NavigableMap<String, String> places = new TreeMap<>(from.byCluster());
    List<Rest> rests = new ArrayList<>();
    pages.forEach(
        (cluster, page) ->
            rests.add(
                new Rest(
                    cluster,
                    new ArrayDeque<>(page.path("items").values()),
                    page.hasNonNull("next") ? page.path("next").asString() : null)));
    List<JsonNode> items = new ArrayList<>();
    // Once a cluster's page is used up, its next item may be the one that comes next.
    while (items.size() < limit
        && rests.stream().noneMatch(rest -> rest.items().isEmpty() && rest.next() != null)) {
      Rest first =
          rests.stream()
              .filter(rest -> !rest.items().isEmpty())
              .min(Comparator.comparing(rest -> rest.items().getFirst(), order))
              .orElse(null);
      if (first == null) {
        break;
      }
      ObjectNode item = (ObjectNode) first.items().removeFirst();
      places.put(first.cluster(), cursor.apply(item));
      item.remove("cursor");
      items.add(item.put("cluster", first.cluster()));
    }
    rests.stream()
        .filter(rest -> rest.items().isEmpty())
        .forEach(rest -> places.compute(rest.cluster(), (_, _) -> rest.next()));
    return new Page<>(
        items,
        pages.keySet().stream().anyMatch(places::containsKey) ? new Cursors(places).text() : null);
  }
}
