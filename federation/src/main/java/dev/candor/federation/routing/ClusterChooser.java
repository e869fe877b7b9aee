package dev.candor.federation.routing;

import static java.util.Objects.requireNonNull;

import dev.candor.federation.calls.Answer;
import dev.candor.federation.calls.ClusterApi;
import dev.candor.federation.calls.ClusterRequest;
import dev.candor.federation.calls.Clusters;
import dev.candor.federation.calls.MemberClusters;
import dev.candor.federation.calls.NoAnswer;
import dev.candor.federation.member.Offer;
import dev.candor.federation.store.MemberCluster;
import dev.candor.model.api.ClusterState;
import dev.candor.model.api.PolicyView;
import dev.candor.model.api.Problem;
import dev.candor.model.api.RoutingPolicy;
import dev.candor.model.api.RoutingView;
import dev.candor.server.http.ApiFailure;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks clusters about one job file, and chooses its home. It records nothing. */
public final class ClusterChooser {
  private final Clusters clusters;
  private final Policies policies;
  private final RoutingRequest routingRequest;
  private final Map<String, MemberCluster> members = new LinkedHashMap<>();
  private final Preference preference;

  /** In the order in which the clusters were considered. */
  private final Map<String, Verdict> verdicts = new LinkedHashMap<>();

  private ClusterChooser(
      Clusters clusters, MemberClusters all, Policies policies, RoutingRequest routingRequest) {
    this.clusters = clusters;
    this.policies = policies;
    this.routingRequest = routingRequest;
    all.present().forEach(member -> members.put(member.name(), member));
    String queue = routingRequest.queues().getFirst();
    this.preference =
        new Preference(policies.of(queue), queue, () -> ThreadLocalRandom.current().nextDouble());
  }

  /**
   * The home, and how it was found.
   *
   * @throws ApiFailure if there is none, with what each cluster said
   */
  public static RoutingView make(
      Clusters clusters, MemberClusters members, Policies policies, RoutingRequest routingRequest) {
    return new ClusterChooser(clusters, members, policies, routingRequest).make();
  }

  private RoutingView make() {
    Map<String, Verdict> barred = new LinkedHashMap<>();
    members.forEach(
        (name, member) ->
            bar(member).ifPresent(words -> barred.put(name, new Verdict.Unasked(words))));
    canvass(
        preference
            .order(members.keySet().stream().filter(name -> !barred.containsKey(name)).toList())
            .stream()
            .map(this::member)
            .toList());
    List<Map.Entry<String, Offer>> offers = new ArrayList<>();
    verdicts.forEach(
        (name, verdict) -> {
          if (verdict instanceof Verdict.Offered(Offer offer)) {
            offers.add(Map.entry(name, offer));
          }
        });
    verdicts.putAll(barred);
    offers.sort(Map.Entry.comparingByValue(preference.offers()));
    RoutingRequest.Binding binding = routingRequest.binding();
    if (offers.isEmpty()) {
      throw refusal(false);
    }
    if (offers.getFirst().getValue().fit() == Offer.Fit.NEVER
        && (binding == null || !binding.insists())
        && anotherMightRunIt(barred.keySet())) {
      throw refusal(true);
    }
    String winner = offers.getFirst().getKey();
    return new RoutingView(
        winner,
        binding != null ? null : preference.policy().policy(),
        binding != null
            ? binding.grounds()
            : preference.grounds(winner, offers.stream().map(Map.Entry::getValue).toList()),
        Stream.concat(offers.stream().map(Map.Entry::getKey), verdicts.keySet().stream())
            .distinct()
            .map(this::candidate)
            .toList());
  }

  private MemberCluster member(String name) {
    return requireNonNull(members.get(name));
  }

  /** Why the cluster may not have the file. */
  private Optional<String> bar(MemberCluster member) {
    RoutingRequest.Binding binding = routingRequest.binding();
    if (binding != null && !binding.cluster().equals(member.name())) {
      return Optional.of("is ruled out, since " + binding.grounds());
    }
    for (String queue : routingRequest.queues()) {
      List<PolicyView.Share> allowed = policies.of(queue).clusters();
      if (!allowed.isEmpty()
          && allowed.stream().noneMatch(share -> share.name().equals(member.name()))) {
        return Optional.of("is not in the policy for queue " + queue);
      }
    }
    return member.state() == ClusterState.DRAINING
        ? Optional.of("is draining")
        : MemberClusters.absence(member);
  }

  private void canvass(List<MemberCluster> candidates) {
    if (preference.comparesOffers()) {
      Iterator<Verdict> answers = Clusters.sideBySide(candidates, this::outgoing).iterator();
      candidates.forEach(member -> verdicts.put(member.name(), answers.next()));
      return;
    }
    boolean found = false;
    for (MemberCluster member : candidates) {
      Verdict verdict =
          found ? new Verdict.Unasked("comes later, and was not asked") : outgoing(member);
      found |= verdict instanceof Verdict.Offered(Offer offer) && offer.fit() == Offer.Fit.RUNS;
      verdicts.put(member.name(), verdict);
    }
  }

  private Verdict outgoing(MemberCluster member) {
    boolean forecast =
        preference.policy().policy() == RoutingPolicy.SOONEST_START
            && routingRequest.binding() == null;
    try {
      Answer answer =
          clusters.call(
              ClusterApi::offer,
              ClusterRequest.post(
                      member, routingRequest.caller(), Offer.PATH, routingRequest.text(), null)
                  .with("forecast", Boolean.toString(forecast)));
      if (answer.isRefusal()) {
        return new Verdict.Refused(answer.refusal());
      }
      Offer offer = answer.as(Offer.class);
      // A missing forecast is worth a word only where one was asked for.
      return new Verdict.Offered(
          forecast || offer.fit() != Offer.Fit.RUNS
              ? offer
              : new Offer(offer.fit(), null, offer.startInSeconds(), offer.load()));
    } catch (NoAnswer failure) {
      return new Verdict.Silent(failure);
    }
  }

  /** A job that would wait for ever is taken only if no cluster at all could do better. */
  private boolean anotherMightRunIt(Set<String> barred) {
    List<MemberCluster> others = barred.stream().map(this::member).toList();
    return others.stream().anyMatch(MemberCluster::silent)
        || Stream.concat(
                verdicts.values().stream(), Clusters.sideBySide(others, this::outgoing).stream())
            .anyMatch(
                verdict ->
                    verdict instanceof Verdict.Silent
                        || (verdict instanceof Verdict.Offered(Offer offer)
                            && offer.fit() != Offer.Fit.NEVER));
  }

  private RoutingView.Candidate candidate(String name) {
    Verdict verdict = requireNonNull(verdicts.get(name));
    return new RoutingView.Candidate(
        name,
        verdict.words(),
        verdict instanceof Verdict.Offered(Offer offer) ? offer.startInSeconds() : null);
  }

  /** Its status says whether trying again may help. */
  private ApiFailure refusal(boolean anyOffered) {
    if (verdicts.isEmpty()) {
      return new ApiFailure(
          409,
          "the federation has no cluster; join one with 'candor server --federation URL --cluster NAME'");
    }
    String summary =
        "no cluster can take the job, so nothing was submitted: "
            + verdicts.entrySet().stream()
                .map(entry -> entry.getKey() + " " + entry.getValue().words())
                .collect(Collectors.joining("; "));
    List<ApiFailure> refusals = new ArrayList<>();
    for (Verdict verdict : verdicts.values()) {
      switch (verdict) {
        case Verdict.Silent(NoAnswer failure) -> {
          return new ApiFailure(failure.problem().status(), summary);
        }
        case Verdict.Refused(ApiFailure refusal) -> refusals.add(refusal);
        case Verdict.Offered _, Verdict.Unasked _ -> {}
      }
    }
    if (anyOffered || refusals.isEmpty()) {
      return new ApiFailure(
          !anyOffered && members.values().stream().anyMatch(MemberCluster::silent) ? 503 : 409,
          summary);
    }
    Problem first = refusals.getFirst().problem();
    boolean unanimous =
        refusals.size() == verdicts.size()
            && refusals.stream().allMatch(refusal -> refusal.problem().equals(first));
    return new ApiFailure(
        first.status(),
        unanimous ? first.detail() : summary,
        Objects.requireNonNullElse(first.line(), 0),
        unanimous ? first.job() : null);
  }
}
