package dev.candor.federation.router;

import dev.candor.federation.calls.Answer;
import dev.candor.federation.calls.Clusters;
import dev.candor.federation.calls.MemberClusters;
import dev.candor.federation.calls.NoAnswer;
import dev.candor.federation.store.MemberCluster;
import dev.candor.model.api.MissingCluster;
import dev.candor.model.text.Json;
import dev.candor.server.http.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The answers of all the clusters that a list or a report is about.
 *
 * @param bodies by cluster, in order of name
 */
record FanOut(NavigableMap<String, ObjectNode> bodies, List<MissingCluster> missing) {
  private record Part(String cluster, @Nullable ObjectNode body, @Nullable String absence) {}

  /** A refusal by any is the refusal of all, since they are all asked the same. */
  static FanOut of(List<MemberCluster> members, Function<MemberCluster, Answer> outgoing) {
    FanOut fanOut = new FanOut(new TreeMap<>(), new ArrayList<>());
    for (Part part : Clusters.sideBySide(members, member -> part(member, outgoing))) {
      if (part.body() != null) {
        fanOut.bodies.put(part.cluster(), part.body());
      } else {
        fanOut.missing.add(
            new MissingCluster(part.cluster(), "cluster " + part.cluster() + " " + part.absence()));
      }
    }
    return fanOut;
  }

  private static Part part(MemberCluster member, Function<MemberCluster, Answer> outgoing) {
    Optional<String> absence = MemberClusters.absence(member);
    try {
      return absence.isPresent()
          ? new Part(member.name(), null, absence.get())
          : new Part(member.name(), outgoing.apply(member).value(), null);
    } catch (NoAnswer failure) {
      if (failure.problem().status() == 429) {
        throw failure; // The client will ask again, and get the whole.
      }
      return new Part(member.name(), null, failure.account());
    }
  }

  /** The cluster that the request names, or else all that have not left. */
  static List<MemberCluster> scope(Call call, MemberClusters members) {
    return members
        .chosenBy(call)
        .map(member -> List.of(MemberClusters.reachable(member)))
        .orElseGet(members::present);
  }

  <T> List<T> as(Class<T> type) {
    return bodies.values().stream().map(body -> Json.MAPPER.treeToValue(body, type)).toList();
  }

  /** Answers with what was made of them, and says whether that is the whole. */
  void reply(Call call, Object merged) {
    call.reply(
        Json.MAPPER
            .<ObjectNode>valueToTree(merged)
            .put("partial", !missing.isEmpty())
            .putPOJO("missing", missing));
  }
}
