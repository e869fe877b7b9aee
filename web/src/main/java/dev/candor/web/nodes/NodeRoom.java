package dev.candor.web.nodes;

import dev.candor.model.api.NodeView;
import dev.candor.model.node.NodeState;
import dev.candor.web.draw.Meter;
import dev.candor.web.words.Text;
import java.util.List;

/**
 * Where one resource of one node is. What is not held is in just one of the other parts.
 *
 * @param reserved for a waiting job
 * @param free to be had by any task
 * @param setAside by an open window, for the users that it names, if any
 * @param unavailable since the node takes no work
 */
public record NodeRoom(Meter meter, long reserved, long free, long setAside, long unavailable) {
  static NodeRoom of(NodeView node, String resource) {
    Meter meter = new Meter(resource, node.used().get(resource), node.resources().get(resource));
    if (node.state() != NodeState.UP) {
      return new NodeRoom(meter, 0, 0, 0, meter.free());
    }
    if (node.window() != null) {
      return new NodeRoom(meter, 0, 0, meter.free(), 0);
    }
    NodeView.Reserved reservation = node.reserved();
    long reserved =
        reservation == null ? 0 : Math.min(meter.free(), reservation.resources().get(resource));
    return new NodeRoom(meter, reserved, meter.free() - reserved, 0, 0);
  }

  public static List<NodeRoom> leading(NodeView node, int most) {
    return Text.leading(node.resources(), most).stream().map(name -> of(node, name)).toList();
  }

  static boolean isOpenToAll(NodeView node) {
    return node.state() == NodeState.UP && node.window() == null;
  }

  /** What a tile has space for: "3 free", or else why nothing is. */
  public String brief() {
    if (free > 0) {
      return amount(free) + " free";
    }
    if (reserved > 0) {
      return amount(reserved) + " reserved";
    }
    if (setAside > 0) {
      return amount(setAside) + " set aside";
    }
    return unavailable > 0 ? amount(unavailable) + " unavailable" : "full";
  }

  /** "2 of 8 held, 1 reserved, 5 free". */
  public String words() {
    return meter.text()
        + " held"
        + (reserved > 0 && free > 0 ? ", " + amount(reserved) + " reserved" : "")
        + (meter.free() > 0 ? ", " + brief() : "");
  }

  private String amount(long amount) {
    return Text.amount(meter.resource(), amount);
  }
}
