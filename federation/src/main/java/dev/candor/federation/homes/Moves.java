package dev.candor.federation.homes;

import static java.util.Objects.requireNonNull;

import dev.candor.federation.calls.ClusterApi;
import dev.candor.federation.calls.ClusterRequest;
import dev.candor.federation.calls.Clusters;
import dev.candor.federation.calls.MemberClusters;
import dev.candor.federation.calls.NoAnswer;
import dev.candor.federation.routing.ClusterChooser;
import dev.candor.federation.routing.Policies;
import dev.candor.federation.routing.RoutingRequest;
import dev.candor.federation.store.FederationStore;
import dev.candor.federation.store.Home;
import dev.candor.federation.store.MemberCluster;
import dev.candor.federation.store.RoutedJob;
import dev.candor.federation.store.Unfinished;
import dev.candor.model.api.ClusterState;
import dev.candor.model.api.MoveView;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.text.Words;
import dev.candor.server.access.Caller;
import dev.candor.server.http.ApiFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Moves jobs off a lost cluster, on an admin's word. A move is a submit of what is left of a file,
 * under a key made from its old ticket, so a repeat through any router moves nothing twice.
 */
public record Moves(FederationStore store, Clusters clusters, JobDelivery delivery) {
  /** The job, the rest of its file, and all that must share their home. */
  public List<MoveView> job(Caller admin, Located job, MemberCluster to) {
    RoutedJob routed = job.routed();
    if (job.member().name().equals(to.name())) {
      throw new ApiFailure(409, "job %s is on %s already".formatted(job.id(), to));
    }
    checkLost(admin, job.member(), to);
    if (routed == null) {
      throw new ApiFailure(
          409,
          "no router knows the file of job %s; if it was submitted to its cluster directly, submit it again"
              .formatted(job.id()));
    }
    if (routed.forgotten()) {
      throw new ApiFailure(
          409,
          "%s no longer knew job %s, after a restore or because old history was deleted; submit it again if it is to run"
              .formatted(job.member(), job.id()));
    }
    JobState end = routed.endedAs();
    if (end != null) {
      throw new ApiFailure(409, "job %s has already ended (%s)".formatted(job.id(), end.code()));
    }
    return move(
        admin,
        job.member(),
        to,
        RelatedJobs.of(routed.ticket(), store.unfinishedHomes(job.member().name())));
  }

  /** All of the cluster's jobs that came through a router, and are not known to have ended. */
  public List<MoveView> all(Caller admin, MemberCluster from, MemberCluster to) {
    checkLost(admin, from, to);
    return move(admin, from, to, store.unfinishedHomes(from.name()));
  }

  /**
   * A cluster that has lost only its way to the store would run its jobs on, and never hear of the
   * move.
   */
  private void checkLost(Caller admin, MemberCluster from, MemberCluster to) {
    if (!from.silent()) {
      throw new ApiFailure(
          409,
          "%s is not lost, so its jobs stay; cancel them there, and submit them again with --cluster"
              .formatted(from));
    }
    if (to.state() != ClusterState.ACTIVE) {
      throw new ApiFailure(
          409, "%s is not active but %s; choose another".formatted(to, to.state().code()));
    }
    try {
      var _ = clusters.call(ClusterApi::read, ClusterRequest.get(from, admin, "/v1/config"));
    } catch (NoAnswer _) {
      return;
    }
    throw new ApiFailure(
        409,
        "%s answers, and only its heartbeats fail; fix its connection to the federation's store, or stop its server, before a move"
            .formatted(from));
  }

  private List<MoveView> move(
      Caller admin, MemberCluster from, MemberCluster to, List<Unfinished> homes) {
    List<MoveView> results = new ArrayList<>();
    for (Unfinished home : homes) {
      List<JobId> old = home.jobs().stream().map(number -> new JobId(from.name(), number)).toList();
      try {
        Iterator<JobId> moved = moveOne(admin, home.ticket(), old, to).iterator();
        old.forEach(id -> results.add(new MoveView(id.toString(), moved.next().toString(), null)));
      } catch (ApiFailure refusal) {
        if (refusal.problem().status() == 503) {
          throw refusal; // The rest would meet the same, and asking again goes on from here.
        }
        old.forEach(id -> results.add(new MoveView(id.toString(), null, refusal.getMessage())));
      }
    }
    return results;
  }

  private List<JobId> moveOne(Caller admin, String ticket, List<JobId> jobs, MemberCluster to) {
    MemberClusters members = new MemberClusters(store.members());
    Home old =
        store
            .home(ticket)
            .filter(home -> home.file() != null && members.named(home.cluster()).silent())
            .orElseThrow(() -> new ApiFailure(409, "its cluster is back"));
    // No request's header can hold a line end, so no user's key is like this one.
    Home.Sender sender =
        new Home.Sender(
            old.sender().user(),
            old.sender().admin(),
            old.sender().folder(),
            old.sender().inheritance(),
            "move\n" + ticket + "\n" + jobs.size(),
            old.sender().digest());
    return delivery
        .deliver(
            sender, JobDelivery.caller(sender), members, () -> plan(admin, old, jobs, members, to))
        .jobs();
  }

  private JobDelivery.Plan plan(
      Caller admin, Home old, List<JobId> jobs, MemberClusters members, MemberCluster to) {
    String text = requireNonNull(old.file());
    JobFile file = JobFile.parse(text);
    Set<String> names = file.names();
    Set<Long> moving = jobs.stream().map(JobId::number).collect(Collectors.toSet());
    Map<String, Long> numbers = new HashMap<>();
    for (int place = 0; place < old.jobs().size(); place++) {
      numbers.put(file.jobs().get(place).name(), old.jobs().get(place));
    }
    Set<Long> needs = new LinkedHashSet<>();
    SortedMap<Integer, List<Dependency>> afters = new TreeMap<>();
    for (int place = 0; place < old.jobs().size(); place++) {
      if (!moving.contains(old.jobs().get(place))) {
        continue;
      }
      List<Dependency> after = new ArrayList<>();
      for (Dependency other : file.jobs().get(place).after()) {
        String word = other.job();
        long number =
            names.contains(word) ? requireNonNull(numbers.get(word)) : Long.parseLong(word);
        if (moving.contains(number)) {
          after.add(other);
        } else {
          stillNeeded(new JobId(old.cluster(), number), other, members, to)
              .ifPresent(
                  needed -> {
                    needs.add(needed);
                    after.add(other.withJob(JobText.number(needed, names)));
                  });
        }
      }
      // What is left out was met, and that may be enough.
      JobSpec spec = file.jobs().get(place);
      afters.put(
          place,
          spec.options().anyDependency() && after.size() < spec.after().size() ? List.of() : after);
    }
    String rest = JobText.rewrite(text, file, afters);
    String grounds =
        "%s moved it off lost cluster %s, where it was job %s"
            .formatted(
                admin.user(),
                old.cluster(),
                Words.list(jobs.stream().map(JobId::toString).toList(), 3));
    RoutingRequest routingRequest =
        new RoutingRequest(
            JobDelivery.caller(old.sender()),
            rest,
            JobFile.parse(rest),
            new RoutingRequest.Binding(to.name(), grounds, false));
    return new JobDelivery.Plan(
        ClusterChooser.make(clusters, members, new Policies(store.policies()), routingRequest),
        rest,
        List.copyOf(needs),
        jobs);
  }

  /** A dependency's number at the new home, or empty if it has been met. */
  private OptionalLong stillNeeded(
      JobId id, Dependency dependency, MemberClusters members, MemberCluster to) {
    Located job = Located.find(store, members, id);
    if (job.member().name().equals(to.name())) {
      return OptionalLong.of(job.id().number());
    }
    JobState end = job.routed() == null ? null : job.routed().endedAs();
    boolean met =
        switch (dependency.condition()) {
          case SUCCESS, EACH -> end == JobState.SUCCEEDED;
          case FAILURE -> end == JobState.FAILED && dependency.task() == null;
          case START ->
              (end == JobState.SUCCEEDED || end == JobState.FAILED)
                  && dependency.delaySeconds() == null;
          case END -> end != null;
        };
    if (met) {
      return OptionalLong.empty();
    }
    throw new ApiFailure(
        409,
        "it depends on job %s, which is not on %s and is not known to have %s"
            .formatted(
                job.id(),
                to,
                switch (dependency.condition()) {
                  case SUCCESS, EACH -> "succeeded";
                  case FAILURE -> "failed";
                  case START -> "started";
                  case END -> "ended";
                }));
  }
}
