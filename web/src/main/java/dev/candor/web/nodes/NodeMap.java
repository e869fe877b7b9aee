package dev.candor.web.nodes;

import dev.candor.model.api.NodeView;
import dev.candor.model.api.Page;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Coded;
import dev.candor.model.window.WindowView;
import dev.candor.web.draw.Breakdown;
import dev.candor.web.visit.Api;
import dev.candor.web.visit.Slice;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Text;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that the visitor has chosen: each as a tile, or if they are too many, as a cell.
 *
 * @param groups of tiles, by cluster and pool; empty if there are blocks
 * @param resource the one that the cells show
 * @param blocks of cells, by the same groups
 * @param beyond the cursor of the nodes past those that the API gives at once
 */
public record NodeMap(
    int count,
    Breakdown states,
    List<FreeRoom> rooms,
    int resourceCount,
    Map<String, List<NodeView>> groups,
    String resource,
    Map<String, List<Block>> blocks,
    @Nullable String beyond,
    List<WindowView> windows) {
  public static final List<String> STATES =
      Stream.concat(Coded.codes(NodeState.class).stream(), Stream.of("reserved")).toList();

  private static final int MOST_TILES = 2 * Block.NODES;
  private static final int MOST_GROUPS = 100;
  public static final int MOST_RESOURCES = 8;
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  public static NodeMap of(Visit visit) {
    Page<NodeView> all =
        visit
            .api()
            .list(
                "/v1/nodes",
                visit.passing("cluster", "cursor").with("limit", Api.MOST),
                NodeView.class);
    String search = Objects.toString(visit.parameter("search"), "").toLowerCase(Locale.ROOT);
    String state = visit.parameter("state") == null ? null : visit.choice("state", STATES);
    List<NodeView> nodes =
        all.items().stream()
            .filter(
                node ->
                    state == null
                        || state.equals(node.state().code())
                        || (state.equals("reserved") && node.reserved() != null))
            .filter(
                node ->
                    search.isEmpty()
                        || words(node)
                            .anyMatch(word -> word.toLowerCase(Locale.ROOT).contains(search)))
            .map(node -> Map.entry(place(node), node))
            .sorted(Map.Entry.comparingByKey())
            .map(Map.Entry::getValue)
            .toList();
    return of(
        nodes,
        visit.parameter("resource"),
        visit.parameter("from"),
        all.next(),
        Windows.all(visit));
  }

  /** The wanted resource stays in the address while the nodes change, so they may all lack it. */
  static NodeMap of(
      List<NodeView> nodes,
      @Nullable String wanted,
      @Nullable String from,
      @Nullable String beyond,
      List<WindowView> windows) {
    Map<String, Long> offered = new HashMap<>();
    nodes.forEach(
        node -> node.resources().forEach((name, amount) -> offered.merge(name, amount, Math::max)));
    List<String> resources = Text.leading(Resources.of(offered), MOST_RESOURCES);
    String resource =
        wanted != null && resources.contains(wanted)
            ? wanted
            : resources.stream().findFirst().orElse(Resources.CPU);
    boolean many = nodes.size() > MOST_TILES;
    List<NodeView> having =
        nodes.stream().filter(node -> node.resources().get(resource) > 0).toList();
    // Each group begins a block, so very many of them would make the page too large.
    Function<NodeView, String> section =
        having.stream().map(NodeMap::group).distinct().count() > MOST_GROUPS
            ? _ -> ""
            : NodeMap::group;
    List<NodeView> shown = many && from != null ? block(having, from, section) : nodes;
    return new NodeMap(
        shown.size(),
        Breakdown.ofCounts(
            shown.stream().collect(Collectors.groupingBy(NodeView::state, Collectors.counting())),
            Badge::of),
        resources.stream()
            .filter(name -> shown.stream().anyMatch(node -> node.resources().get(name) > 0))
            .map(name -> FreeRoom.of(name, shown))
            .toList(),
        offered.size(),
        shown.size() > MOST_TILES
            ? Map.of()
            : shown.stream()
                .collect(Collectors.groupingBy(NodeMap::group, TreeMap::new, Collectors.toList())),
        resource,
        many && from == null ? blocks(having, resource, section) : Map.of(),
        beyond,
        windows);
  }

  private static Map<String, List<Block>> blocks(
      List<NodeView> nodes, String resource, Function<NodeView, String> section) {
    Map<String, List<Block>> blocks = new LinkedHashMap<>();
    int before = 0;
    for (Map.Entry<String, List<NodeView>> group :
        nodes.stream()
            .collect(Collectors.groupingBy(section, LinkedHashMap::new, Collectors.toList()))
            .entrySet()) {
      blocks.put(group.getKey(), Block.cut(before, group.getValue(), resource));
      before += group.getValue().size();
    }
    return blocks;
  }

  /** The nodes of the block that begins at this place. */
  private static List<NodeView> block(
      List<NodeView> nodes, String from, Function<NodeView, String> section) {
    List<NodeView> next = Slice.of(nodes, from, Block.NODES).items();
    return next.stream()
        .takeWhile(node -> section.apply(node).equals(section.apply(next.getFirst())))
        .toList();
  }

  /** Sorts by group, and then n2 before n10. */
  private static String place(NodeView node) {
    return group(node)
        + "\n"
        + NUMBER
            .matcher(node.name())
            .replaceAll(
                number -> "0".repeat(Math.max(0, 10 - number.group().length())) + number.group());
  }

  private static Stream<String> words(NodeView node) {
    return Stream.concat(
        Stream.of(node.name(), group(node)),
        node.labels().entrySet().stream().map(label -> label.getKey() + "=" + label.getValue()));
  }

  /** Empty for a node of no pool, on a single cluster. */
  private static String group(NodeView node) {
    String pool = node.pool() == null ? "" : "pool " + node.pool();
    return node.cluster() == null ? pool : node.cluster() + (pool.isEmpty() ? "" : ", " + pool);
  }
}
