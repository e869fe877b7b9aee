package dev.candor.web.nodes;

import dev.candor.model.api.NodeView;
import dev.candor.model.node.NodeState;
import dev.candor.web.draw.Meter;
import dev.candor.web.words.Text;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Up to a hundred nodes of one group as cells that fill from below. Each kind of mark is one SVG
 * path, so that a node costs some twenty bytes.
 *
 * @param from the place of its first node among all
 * @param cells all of them, in the colour of scattered room; the other paths cover that
 * @param dots one on each reserved node, which may have no free room to show it by
 * @param marks a cross for a node that is down, and a stroke for one that is draining or set aside
 */
public record Block(
    int from,
    String label,
    String summary,
    String viewBox,
    String cells,
    String idle,
    String unavailable,
    String held,
    String reserved,
    String dots,
    String marks) {
  static final int NODES = 100;

  private static final int COLUMNS = 20;
  private static final int WIDTH = 10;
  private static final int HEIGHT = 14;
  private static final int PITCH = HEIGHT + 2;

  /** Cuts up a group, which has this many nodes before it. */
  static List<Block> cut(int before, List<NodeView> nodes, String resource) {
    return IntStream.iterate(0, from -> from < nodes.size(), from -> from + NODES)
        .mapToObj(
            from ->
                of(
                    before + from,
                    nodes.subList(from, Math.min(nodes.size(), from + NODES)),
                    resource))
        .toList();
  }

  private static Block of(int from, List<NodeView> nodes, String resource) {
    StringBuilder cells = new StringBuilder();
    StringBuilder idle = new StringBuilder();
    StringBuilder unavailable = new StringBuilder();
    StringBuilder held = new StringBuilder();
    StringBuilder reserved = new StringBuilder();
    StringBuilder dots = new StringBuilder();
    StringBuilder marks = new StringBuilder();
    for (int i = 0; i < nodes.size(); i++) {
      NodeView node = nodes.get(i);
      int x = i % COLUMNS * WIDTH + WIDTH / 2;
      int top = i / COLUMNS * PITCH;
      if (i % COLUMNS == 0) {
        // One dashed line is a row of empty cells.
        cells
            .append("M1 ")
            .append(top + HEIGHT / 2)
            .append('h')
            .append(Math.min(COLUMNS, nodes.size() - i) * WIDTH - 2);
      }
      NodeRoom room = NodeRoom.of(node, resource);
      Meter meter = room.meter();
      int height = height(meter.used(), meter.capacity());
      if (height > 0) {
        held.append(column(x, top + HEIGHT, -height));
      }
      if (!NodeRoom.isOpenToAll(node)) {
        unavailable.append(column(x, top, HEIGHT - height));
        marks
            .append('M')
            .append(x - 3)
            .append(' ')
            .append(top + 3)
            .append(node.state() == NodeState.DOWN ? "l6 8m0-8l-6 8" : "l6 8");
        continue;
      }
      int taken = height(meter.used() + room.reserved(), meter.capacity());
      if (taken > height) {
        reserved.append(column(x, top + HEIGHT - taken, taken - height));
      }
      if (node.reserved() != null) {
        dots.append('M').append(x).append(' ').append(top + HEIGHT / 2).append("h0");
      }
      if (node.running() == 0 && taken < HEIGHT) {
        idle.append(column(x, top, HEIGHT - taken));
      }
    }
    String summary =
        FreeRoom.of(resource, nodes).parts().parts().stream()
            .map(part -> part.text() + " " + part.badge().code())
            .collect(Collectors.joining(", "));
    return new Block(
        from,
        Text.clip(nodes.getFirst().name(), 40) + " – " + Text.clip(nodes.getLast().name(), 40),
        summary,
        "0 0 " + COLUMNS * WIDTH + " " + Math.ceilDiv(nodes.size(), COLUMNS) * PITCH,
        cells.toString(),
        idle.toString(),
        unavailable.toString(),
        held.toString(),
        reserved.toString(),
        dots.toString(),
        marks.toString());
  }

  private static String column(int x, int y, int length) {
    return "M" + x + " " + y + "v" + length;
  }

  /** A sliver of use, or of room, must not be rounded away. */
  private static int height(long used, long capacity) {
    return used == 0
        ? 0
        : used >= capacity
            ? HEIGHT
            : Math.clamp(Math.round((double) HEIGHT * used / capacity), 1, HEIGHT - 1);
  }
}
