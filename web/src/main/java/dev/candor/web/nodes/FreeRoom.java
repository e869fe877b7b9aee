package dev.candor.web.nodes;

import dev.candor.model.api.NodeView;
import dev.candor.web.draw.Breakdown;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Text;
import dev.candor.web.words.Tone;
import java.util.EnumMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/**
 * Where all of one resource is.
 *
 * @param largest the most of it that is to be had on one node
 */
public record FreeRoom(String resource, Breakdown parts, long free, long largest) {
  private enum Kind {
    HELD(new Badge("held", Tone.BUSY, "Running tasks hold it")),
    RESERVED(new Badge("reserved", Tone.KEPT, "Free, but kept for a waiting job")),
    SCATTERED(new Badge("scattered", Tone.SCATTERED, "Free, on nodes that run other tasks")),
    IDLE(new Badge("idle", Tone.GOOD, "Free, on nodes that run nothing")),
    SET_ASIDE(
        new Badge(
            "set aside", Tone.MOVED, "In an open window, and so only for the users that it names")),
    UNAVAILABLE(new Badge("unavailable", Tone.QUIET, "On nodes that are down or draining"));

    @SuppressWarnings("ImmutableEnumChecker") // A record of strings and a constant.
    private final Badge badge;

    Kind(Badge badge) {
      this.badge = badge;
    }
  }

  static FreeRoom of(String resource, List<NodeView> nodes) {
    Map<Kind, Double> amounts = new EnumMap<>(Kind.class);
    LongSummaryStatistics open = new LongSummaryStatistics();
    open.accept(0);
    for (NodeView node : nodes) {
      NodeRoom room = NodeRoom.of(node, resource);
      amounts.merge(Kind.HELD, (double) room.meter().used(), Double::sum);
      amounts.merge(Kind.RESERVED, (double) room.reserved(), Double::sum);
      amounts.merge(
          node.running() > 0 ? Kind.SCATTERED : Kind.IDLE, (double) room.free(), Double::sum);
      amounts.merge(Kind.SET_ASIDE, (double) room.setAside(), Double::sum);
      amounts.merge(Kind.UNAVAILABLE, (double) room.unavailable(), Double::sum);
      open.accept(room.free());
    }
    return new FreeRoom(
        resource,
        Breakdown.of(amounts, kind -> kind.badge, amount -> Text.amount(resource, (long) amount)),
        open.getSum(),
        open.getMax());
  }
}
