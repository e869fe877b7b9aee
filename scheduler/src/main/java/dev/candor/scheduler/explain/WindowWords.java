package dev.candor.scheduler.explain;

import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import dev.candor.model.window.Window;
import dev.candor.scheduler.nodes.ActiveWindow;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.state.Cluster;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/** Sentences about the windows that keep an ask off nodes. It lasts until the next change. */
final class WindowWords {
  private static final int MOST_WINDOWS = 2;
  private static final int MOST_NAMES = 4;

  private final Cluster cluster;
  private final LongFunction<String> when;

  /** {@code when} puts a moment into words. */
  WindowWords(Cluster cluster, LongFunction<String> when) {
    this.cluster = cluster;
    this.when = when;
  }

  /** Names the windows on the nodes where it would fit now, or else on any that it could use. */
  String inTheWay(Ask ask) {
    Map<ActiveWindow, List<String>> found =
        closed(ask, ask.withoutWindows().fitsNow() ? Demand::roomy : Demand::usable);
    String some =
        found.entrySet().stream()
            .limit(MOST_WINDOWS)
            .map(entry -> describe(entry.getKey().window(), entry.getValue()))
            .collect(Collectors.joining(", and "));
    return "it would run into "
        + some
        + (found.size() > MOST_WINDOWS
            ? ", and %s more".formatted(found.size() - MOST_WINDOWS)
            : "");
  }

  /** To be added to a sentence on the nodes that it can use, which would else seem too few. */
  String besides(Ask ask) {
    List<String> ids =
        ask.meetsWindows()
            ? closed(ask, Demand::usable).keySet().stream()
                .map(window -> window.window().id())
                .toList()
            : List.of();
    return ids.isEmpty()
        ? ""
        : "; on other nodes it would run into %s %s"
            .formatted(ids.size() == 1 ? "window" : "windows", Words.list(ids, MOST_NAMES));
  }

  /** The earliest first, each with those of its nodes that would otherwise be in the scope. */
  private Map<ActiveWindow, List<String>> closed(Ask ask, Function<Demand, BitSet> scope) {
    Map<ActiveWindow, BitSet> scopes = new LinkedHashMap<>();
    for (Need need : ask.needs()) {
      for (ActiveWindow window : need.demand().key().windows()) {
        scopes
            .computeIfAbsent(window, _ -> new BitSet())
            .or(scope.apply(need.demand().withoutWindows()));
      }
    }
    Map<ActiveWindow, List<String>> closed = new LinkedHashMap<>();
    scopes.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> entry.getKey().window().from()))
        .forEachOrdered(
            entry ->
                closed.put(
                    entry.getKey(),
                    cluster
                        .nodes()
                        .among(entry.getValue())
                        .filter(entry.getKey()::covers)
                        .map(KnownNode::name)
                        .toList()));
    closed.values().removeIf(List::isEmpty);
    return closed;
  }

  private String describe(Window window, List<String> nodes) {
    return "%s, which sets %s aside%s%s until %s"
        .formatted(
            window.mention(),
            Words.list(nodes.stream().sorted(Names.NATURAL_ORDER).toList(), MOST_NAMES),
            window.users().isEmpty() ? "" : " for " + Words.list(window.users(), MOST_NAMES),
            window.from() > cluster.now() ? " from " + when.apply(window.from()) : "",
            when.apply(window.until()));
  }
}
