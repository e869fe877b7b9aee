package dev.candor.federation.calls;

import dev.candor.federation.store.MemberCluster;
import dev.candor.model.api.ClusterState;
import dev.candor.model.text.Words;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The federation's clusters at one moment, with those that have left. */
public record MemberClusters(List<MemberCluster> all) {
  /** Those that have not left. */
  public List<MemberCluster> present() {
    return all.stream().filter(member -> member.state() != ClusterState.LEFT).toList();
  }

  public Optional<MemberCluster> find(String name) {
    return all.stream().filter(member -> member.name().equals(name)).findFirst();
  }

  public MemberCluster named(String name) {
    return find(name).orElseThrow(() -> new ApiFailure(404, unknown(name)));
  }

  /** What to say of a name that is none of theirs. */
  public String unknown(String name) {
    return "no cluster is named %s; %s"
        .formatted(
            Words.quote(name),
            all.isEmpty()
                ? "none has joined yet"
                : Words.suggest(name, all.stream().map(MemberCluster::name).toList()));
  }

  /** The one that the request confines itself to, if it does. */
  public Optional<MemberCluster> chosenBy(Call call) {
    return call.query().get(ClusterRequest.CLUSTER, this::named);
  }

  /** "is lost (…)" or "has left the federation", unless routers may call it. */
  public static Optional<String> absence(MemberCluster member) {
    return switch (member.state()) {
      case ACTIVE, DRAINING -> Optional.empty();
      case LOST ->
          Optional.of(
              "is lost (last heard from at %s)"
                  .formatted(member.heardAt().truncatedTo(ChronoUnit.SECONDS)));
      case LEFT -> Optional.of("has left the federation");
    };
  }

  /** The member, if routers may call it. */
  public static MemberCluster reachable(MemberCluster member) {
    return reachable(member, absence -> member + " " + absence);
  }

  /** The same, with a sentence of the caller's around the {@link #absence}. */
  public static MemberCluster reachable(MemberCluster member, UnaryOperator<String> sentence) {
    Optional<String> absence = absence(member);
    if (absence.isPresent()) {
      throw new ApiFailure(
          member.state() == ClusterState.LOST ? 503 : 409, sentence.apply(absence.get()));
    }
    return member;
  }
}
