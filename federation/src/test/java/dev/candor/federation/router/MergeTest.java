package dev.candor.federation.router;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.Page;
import dev.candor.model.text.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class MergeTest {
  private static final Merge MERGE =
      new Merge(
          Comparator.comparingInt(item -> item.path("at").asInt()),
          item -> item.path("cursor").asString());

  /** As a cluster gives it: perhaps shorter than the limit, even empty, with more to come. */
  private static ObjectNode page(List<Integer> all, String cursor, int most) {
    int from = cursor.isEmpty() ? 0 : Integer.parseInt(cursor);
    int to = Math.min(all.size(), from + most);
    ObjectNode page =
        Json.MAPPER.createObjectNode().put("next", to < all.size() ? Integer.toString(to) : null);
    ArrayNode items = page.putArray("items");
    IntStream.range(from, to)
        .forEach(
            i -> items.addObject().put("at", all.get(i)).put("cursor", Integer.toString(i + 1)));
    return page;
  }

  @Test
  void pagesOfAnySizeGiveEveryItemOnceAndInOrder() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      Map<String, List<Integer>> lists = new TreeMap<>();
      List.of("a", "b", "c")
          .forEach(
              name ->
                  lists.put(
                      name, random.ints(random.nextInt(12), 0, 10).sorted().boxed().toList()));
      int limit = 1 + random.nextInt(6);
      List<Integer> seen = new ArrayList<>();
      for (String cursor = new Cursors(new TreeMap<>(Map.of("a", "", "b", "", "c", ""))).text();
          cursor != null; ) {
        Cursors from = Cursors.parse(cursor);
        NavigableMap<String, ObjectNode> pages = new TreeMap<>();
        from.byCluster()
            .forEach(
                (name, place) ->
                    pages.put(name, page(lists.get(name), place, random.nextInt(limit + 1))));
        Page<JsonNode> merged = MERGE.page(pages, from, limit);
        assertThat(merged.items()).hasSizeLessThanOrEqualTo(limit);
        merged.items().forEach(item -> seen.add(item.path("at").asInt()));
        cursor = merged.next();
      }
      assertThat(seen).isEqualTo(lists.values().stream().flatMap(List::stream).sorted().toList());
    }
  }

  @Test
  void aMissingClusterDoesNotKeepTheListOpen() {
    Cursors from = new Cursors(new TreeMap<>(Map.of("a", "", "lost", "")));
    assertThat(MERGE.page(new TreeMap<>(Map.of("a", page(List.of(1), "", 5))), from, 5).next())
        .isNull();
  }
}
