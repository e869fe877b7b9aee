package dev.candor.scheduler.explain;

import dev.candor.model.node.Node;
import dev.candor.model.node.TaskRuntime;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.Domains;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Locality;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Slots;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/** Sentences about an ask that the nodes cannot take. It lasts until the next change. */
final class RoomWords {
  /** Finding it takes a look at every node, and hundreds of requests can use the same nodes. */
  private record Largest(BitSet nodes, int slot, boolean partOfDevice) {}

  /** How far one has come. The next request on the same nodes takes it up from there. */
  private static final class Search {
    private long most;

    /** More than {@code most} where GPUs are partly in use. */
    private long mostFree;

    private int next;
  }

  private final Map<Largest, Search> searches = new HashMap<>();
  private final Nodes nodes;
  private final Slots slots;

  RoomWords(Cluster cluster) {
    this.nodes = cluster.nodes();
    this.slots = cluster.slots();
  }

  String noMatchingNode(Ask ask) {
    if (nodes.byName().isEmpty()) {
      return ask.needs().getFirst().demand().key().runtime() != TaskRuntime.POD
          ? "no node has joined the cluster; start an agent"
          : "Kubernetes has no nodes";
    }
    for (Need need : ask.needs()) {
      Demand demand = need.demand();
      if (demand.suitableCopies() == 0 && !demand.key().passedOver().isEmpty()) {
        return "its folder or its user's account is not available on %s, and no other node can run it"
            .formatted(names(ask, Demand.Key::passedOver));
      }
      Locality locality = demand.key().locality();
      if (demand.suitableCopies() == 0
          && locality != null
          && locality.firmness() == Locality.Firmness.REQUIRED) {
        List<KnownNode> selected = nodes.byName().stream().filter(demand::isSelected).toList();
        if (!selected.isEmpty() && selected.stream().noneMatch(locality::admits)) {
          return "its tasks must all be in one %s, but no node that it may use has that label%s"
              .formatted(
                  locality.label(),
                  locality.domain() == null
                      ? ""
                      : " with the value of its other pods, " + locality.domain());
        }
      }
      if (demand.suitableCopies() == 0) {
        return noSuitableNode(demand);
      }
      if (demand.suitableCopies() < need.count()) {
        return "the gang needs %s, but the matching nodes can hold only %s even when empty"
            .formatted(tasks(need), demand.suitableCopies());
      }
    }
    String label = ask.confinement();
    if (label != null) {
      return ask.needs().size() > 1
          ? "no single %s can hold the gang's %s tasks, even when empty"
              .formatted(label, ask.tasks())
          : "the gang needs %1$s in one %2$s, but no %2$s has room for more than %3$s even when empty"
              .formatted(
                  tasks(ask.needs().getFirst()),
                  label,
                  new Domains(nodes, ask, label, Demand::suitable, KnownNode::empty).mostCopies());
    }
    return "the matching nodes cannot hold the gang's %s at once, even when empty"
        .formatted(Words.count(ask.tasks(), "task"));
  }

  /** To be added to a sentence on the nodes that it can use, which would else seem too few. */
  static String besides(Ask ask) {
    String lacking = names(ask, Demand.Key::passedOver);
    String avoided = names(ask, Demand.Key::avoided);
    Locality locality = ask.needs().getFirst().demand().key().locality();
    return (locality == null || locality.domain() == null
            ? ""
            : "; it must join its other pods in %s %s"
                .formatted(locality.label(), locality.domain()))
        + (lacking.isEmpty()
            ? ""
            : "; it cannot use "
                + lacking
                + ", where its folder or its user's account is not available")
        + (avoided.isEmpty()
            ? ""
            : "; for now it avoids " + avoided + ", where its tasks failed repeatedly");
  }

  private static String names(Ask ask, Function<Demand.Key, Set<String>> which) {
    return Words.list(
        ask.needs().stream()
            .flatMap(need -> which.apply(need.demand().key()).stream())
            .distinct()
            .sorted()
            .toList(),
        5);
  }

  private String noSuitableNode(Demand demand) {
    List<KnownNode> matching = nodes.byName().stream().filter(demand::matches).toList();
    Demand.Key key = demand.key();
    List<KnownNode> selected = nodes.byName().stream().filter(demand::isSelected).toList();
    if (matching.isEmpty()
        && !selected.isEmpty()
        && (key.runtime() == TaskRuntime.POD || !key.constraints().nodes().isEmpty())) {
      return ConstraintWords.noNodeLeft(demand, selected);
    }
    if (key.runtime() == TaskRuntime.PROCESS
        && !selected.isEmpty()
        && selected.stream().noneMatch(demand::hasRuntime)) {
      return "it has no image, and the nodes of Kubernetes run only pods";
    }
    if (matching.isEmpty() && !selected.isEmpty()) {
      return selected.stream().anyMatch(demand::hasRuntime)
          ? "it takes whole nodes, but every node that it may use is larger than its limit of "
              + Quantities.words(key.ceiling())
          : "it has an image, and no node that it may use has a container runtime";
    }
    if (matching.isEmpty()) {
      long inPool = nodes.byName().stream().filter(demand::inPool).count();
      if (inPool == 0) {
        return "its queue is bound to pool %s, which has no node that it may use"
            .formatted(key.pool());
      }
      String labels =
          Words.list(
              key.selector().entrySet().stream()
                  .map(label -> label.getKey() + "=" + label.getValue())
                  .toList());
      return "no node%s has the %s %s (%s checked)"
          .formatted(
              key.pool() == null ? "" : " of pool " + key.pool(),
              key.selector().size() == 1 ? "label" : "labels",
              labels,
              Words.count(inPool, "node"));
    }
    String kind = matching.size() == nodes.byName().size() ? "node" : "matching node";
    Amounts request = demand.request();
    for (int i = 0; i < request.size(); i++) {
      int slot = request.slot(i);
      long size = matching.stream().mapToLong(node -> node.empty().free(slot)).max().orElseThrow();
      if (size < request.value(i)) {
        String asked = "it asks for " + Quantities.words(request.name(i), request.value(i));
        return size == 0
            ? "%s, but no %s has any".formatted(asked, kind)
            : "%s, but the largest %s has %s"
                .formatted(asked, kind, Quantities.format(request.name(i), size));
      }
    }
    return "it asks for %s, but no single %s has all of that"
        .formatted(Quantities.words(request.resources()), kind);
  }

  String unavailable(Ask ask) {
    BitSet out = new BitSet();
    ask.needs().forEach(need -> out.or(need.demand().suitable()));
    List<String> states =
        nodes
            .among(out)
            .filter(node -> !node.isUp())
            .map(node -> node.name() + " is " + absence(node.node()))
            .toList();
    return "it needs %s out of service: %s"
        .formatted(states.size() == 1 ? "a node that is" : "nodes that are", Words.list(states, 5));
  }

  String fragmented(Ask ask) {
    Need need = ask.needs().getFirst();
    Demand demand = need.demand();
    String usable = usableNodes(ask);
    String label = ask.confinement();
    if (label != null && ask.needs().size() > 1) {
      return "enough is free in total, but no single %s has room for the gang's %s tasks"
          .formatted(label, ask.tasks());
    }
    if (label != null && demand.freeCopies(need.count()) >= need.count()) {
      return "it needs %1$s in one %2$s; there is room for %3$s, but no %2$s has room for more than %4$s"
          .formatted(
              tasks(need),
              label,
              demand.freeCopies(Long.MAX_VALUE),
              new Domains(nodes, ask, label, Demand::roomy, KnownNode::free).mostCopies());
    }
    if (ask.needs().size() > 1) {
      return "enough is free in total on %s, but it is split up so that the gang's %s tasks do not all fit"
          .formatted(usable, ask.tasks());
    }
    if (need.count() > 1 || demand.key().wholeNodes()) {
      long copies = demand.freeCopies(need.count());
      return "it needs %s; enough is free in total on %s, but it is split up so that there is room for %s"
          .formatted(tasks(need), usable, copies == 0 ? "none" : "only " + copies);
    }
    Amounts request = demand.request();
    for (int i = 0; i < request.size(); i++) {
      int slot = request.slot(i);
      long asked = request.value(i);
      Search search = search(demand, slot, asked);
      if (search.most < asked) {
        return scattered(request.name(i), asked, demand.freeTotal().get(slot), usable, search);
      }
    }
    return "it needs %s on one node; each is free somewhere on %s, but no node has them all"
        .formatted(Quantities.words(request.resources()), usable);
  }

  private static String scattered(
      String resource, long asked, long free, String usable, Search search) {
    boolean gpu = resource.equals(Resources.GPU);
    boolean partOfDevice = gpu && asked < Resources.WHOLE;
    String place = partOfDevice ? "device" : "node";
    return "it needs %s on one %s; %s %s free on %s, but no %s has more than %s%s"
        .formatted(
            Quantities.words(resource, asked),
            place,
            Quantities.format(resource, free),
            resource.equals(Resources.MEMORY) || free == Quantities.scale(resource) ? "is" : "are",
            usable,
            place,
            Quantities.format(resource, search.most),
            !partOfDevice && search.mostFree > search.most ? " entirely free" : "");
  }

  /** Exact if it is less than what is asked. The search ends at the first node that has enough. */
  private Search search(Demand demand, int slot, long asked) {
    Largest among =
        new Largest(demand.usable(), slot, slot == Slots.GPU && asked < Resources.WHOLE);
    Search search = searches.computeIfAbsent(among, _ -> new Search());
    while (search.most < asked && search.next >= 0) {
      int at = among.nodes().nextSetBit(search.next);
      if (at >= 0 && nodes.at(at).free().free(slot) > search.most) {
        search.most = Math.max(search.most, nodes.at(at).free().usable(slot, asked));
        search.mostFree = Math.max(search.mostFree, nodes.at(at).free().free(slot));
      }
      search.next = at < 0 ? -1 : at + 1;
    }
    return search;
  }

  String noRoom(Ask ask) {
    Tally free = ask.freeTotal();
    Tally capacity = capacity(ask);
    boolean oneNode = ask.usable().cardinality() == 1;
    StringJoiner needed = new StringJoiner(" and ");
    StringJoiner left = new StringJoiner(" and ");
    slots
        .resources(ask.total())
        .forEach(
            (name, asked) -> {
              int slot = slots.slot(name);
              if (free.get(slot) < asked) {
                needed.add(Quantities.words(name, asked));
                left.add(part(name, free.get(slot), oneNode ? "its" : "their", capacity.get(slot)));
              }
            });
    return "%s needs %s%s, but %s %s %s free"
        .formatted(
            ask.tasks() > 1 ? "its gang of " + ask.tasks() + " tasks" : "it",
            ask.needs().getFirst().demand().key().wholeNodes() ? "whole nodes with at least " : "",
            needed,
            usableNodes(ask),
            oneNode ? "has" : "have",
            left);
  }

  /** "only 3 of its 8 GPUs", "none of their 8 GPUs", but never "none of its 1 GPU". */
  private static String part(String resource, long free, String whose, long all) {
    if (free == 0 && all == Quantities.scale(resource)) {
      return "no " + Quantities.noun(resource);
    }
    return "%s of %s %s"
        .formatted(
            free == 0 ? "none" : "only " + Quantities.format(resource, free),
            whose,
            Quantities.words(resource, all));
  }

  private static String usableNodes(Ask ask) {
    int usable = ask.usable().cardinality();
    return (usable == 1 ? "the one node" : "the " + usable + " nodes") + " that it can use";
  }

  private Tally capacity(Ask ask) {
    if (ask.needs().size() == 1) {
      return ask.needs().getFirst().demand().usableCapacity();
    }
    Tally capacity = new Tally();
    nodes.among(ask.usable()).forEach(node -> capacity.add(node.capacity(), 1));
    return capacity;
  }

  private static String tasks(Need need) {
    Demand demand = need.demand();
    return demand.key().wholeNodes()
        ? Words.count(need.count(), "whole node")
        : (demand.key().onePerNode()
                ? Words.count(need.count(), "node")
                : "room for " + Words.count(need.count(), "task"))
            + " with "
            + Quantities.words(demand.request().resources())
            + (need.count() == 1 ? "" : " each");
  }

  /** The reason of a drain is not why a node is down. */
  private static String absence(Node node) {
    String state = node.state().code();
    if (node.ailment() != null) {
      return state + " (" + node.ailment() + ")";
    }
    return node.drainReason() == null
        ? state
        : state + (node.connected() ? "" : " and drained") + " (" + node.drainReason() + ")";
  }
}
