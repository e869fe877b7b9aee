package dev.candor.federation.homes;

import dev.candor.federation.calls.Answer;
import dev.candor.federation.calls.ClusterApi;
import dev.candor.federation.calls.ClusterRequest;
import dev.candor.federation.calls.Clusters;
import dev.candor.federation.calls.MemberClusters;
import dev.candor.federation.routing.ClusterChooser;
import dev.candor.federation.routing.Policies;
import dev.candor.federation.routing.RoutingRequest;
import dev.candor.federation.store.FederationStore;
import dev.candor.federation.store.Home;
import dev.candor.federation.store.MemberCluster;
import dev.candor.model.api.RoutingView;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobSpec;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Secrets;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.routes.SubmitBody;
import dev.candor.server.routes.SubmitRoute;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers a submit, and its dry run. */
public record Submits(FederationStore store, Clusters clusters, JobDelivery delivery) {
  public void submit(Call call, MemberClusters members) {
    SubmitBody body = SubmitBody.of(call);
    String text = body.text();
    JobFile file = body.file();
    String folder = SubmitRoute.folder(call);
    if (call.query().isDryRun()) {
      dryRun(call, members, plan(call, members, text, file));
      return;
    }
    Caller caller = call.caller();
    String key =
        Objects.requireNonNullElseGet(
            SubmitRoute.key(call.context()), () -> UUID.randomUUID().toString());
    JobDelivery.Delivery delivery =
        this.delivery.deliver(
            new Home.Sender(
                caller.user(),
                caller.isAdmin(),
                folder,
                body.inheritance(),
                key,
                Secrets.hash(text)),
            caller,
            members,
            () -> plan(call, members, text, file));
    Answer answer =
        Objects.requireNonNullElseGet(
            delivery.answer(), () -> repeat(caller, members, file, delivery.jobs()));
    if (!file.isList()) {
      call.context().header("Location", "/v1/jobs/" + answer.body().path("id").asString());
    }
    answer.passTo(call);
  }

  private void dryRun(Call call, MemberClusters members, JobDelivery.Plan plan) {
    RoutingView routing = plan.routing();
    Answer answer =
        clusters.call(
            ClusterApi::submit,
            ClusterRequest.post(
                    members.named(routing.cluster()), call.caller(), "/v1/jobs", plan.file(), null)
                .with("dry_run", "true"));
    if (answer.isRefusal()) {
      throw JobDelivery.refusal(answer, !plan.needs().isEmpty());
    }
    ArrayNode notes = answer.body().withArrayProperty("notes");
    notes.add("it would go to cluster " + routing.account());
    routing.candidates().stream()
        .skip(1)
        .forEach(other -> notes.add("cluster " + other.cluster() + " " + other.message()));
    answer.passTo(call);
  }

  /**
   * The file is not sent again, since its cluster may have forgotten the ticket, or lost its jobs
   * to a move.
   */
  private Answer repeat(Caller caller, MemberClusters members, JobFile file, List<JobId> ids) {
    ObjectNode page = Json.MAPPER.createObjectNode();
    ArrayNode jobs = page.putArray("items");
    page.putNull("next");
    List<Located> located = ids.stream().map(id -> Located.find(store, members, id)).toList();
    Map<String, JsonNode> listed = new HashMap<>();
    if (located.size() > 1) {
      located.stream()
          .collect(Collectors.groupingBy(job -> job.member().name()))
          .values()
          .forEach(together -> listed.putAll(list(caller, together)));
    }
    for (Located job : located) {
      jobs.add(
          Objects.requireNonNullElseGet(
              listed.get(job.id().toString()),
              () ->
                  clusters
                      .call(
                          ClusterApi::read, ClusterRequest.get(job.reachable(), caller, job.path()))
                      .value()));
    }
    return new Answer(200, file.isList() ? page : (ObjectNode) jobs.get(0));
  }

  /**
   * By id. A file's jobs are numbered in a row, so one page has them, where thousands of calls
   * would outlast the client's patience.
   */
  private Map<String, JsonNode> list(Caller caller, List<Located> together) {
    long last = together.stream().mapToLong(job -> job.id().number()).max().orElseThrow();
    ClusterRequest outgoing =
        ClusterRequest.get(together.getFirst().reachable(), caller, "/v1/jobs")
            .with("cursor", Long.toString(last + 1))
            .with("limit", Integer.toString(together.size()));
    return clusters
        .call(ClusterApi::list, outgoing)
        .value()
        .path("items")
        .valueStream()
        .collect(Collectors.toMap(job -> job.path("id").asString(), job -> job));
  }

  private JobDelivery.Plan plan(Call call, MemberClusters members, String text, JobFile file) {
    Optional<MemberCluster> chosen = members.chosenBy(call).map(MemberClusters::reachable);
    Map<String, Located> earlier = earlierJobs(file, members, chosen);
    RoutingRequest.Binding binding =
        chosen
            .map(
                member ->
                    new RoutingRequest.Binding(
                        member.name(), call.caller().user() + " asked for " + member, true))
            .or(
                () ->
                    earlier.values().stream()
                        .findFirst()
                        .map(
                            job ->
                                new RoutingRequest.Binding(
                                    job.member().name(), "it depends on job " + job.id(), false)))
            .orElse(null);
    RoutingView routing =
        ClusterChooser.make(
            clusters,
            members,
            new Policies(store.policies()),
            new RoutingRequest(call.caller(), text, file, binding));
    if (earlier.isEmpty()) {
      return new JobDelivery.Plan(routing, text, List.of(), List.of());
    }
    Set<String> names = file.names();
    SortedMap<Integer, List<Dependency>> afters = new TreeMap<>();
    for (JobSpec job : file.jobs()) {
      afters.put(
          afters.size(),
          job.after().stream()
              .map(
                  other ->
                      earlier.containsKey(other.job())
                          ? other.withJob(
                              JobText.number(earlier.get(other.job()).id().number(), names))
                          : other)
              .toList());
    }
    return new JobDelivery.Plan(
        routing,
        JobText.rewrite(text, file, afters),
        earlier.values().stream().map(job -> job.id().number()).distinct().toList(),
        List.of());
  }

  /**
   * Those outside the file that it depends on, by the words for them. They are all on one cluster.
   */
  private Map<String, Located> earlierJobs(
      JobFile file, MemberClusters members, Optional<MemberCluster> chosen) {
    Set<String> names = file.names();
    Map<String, Located> earlier = new LinkedHashMap<>();
    MemberCluster home = chosen.orElse(null);
    for (int place = 0; place < file.jobs().size(); place++) {
      for (Dependency other : file.jobs().get(place).after()) {
        String word = other.job();
        String key = other.condition().key();
        int line = file.line(place, key);
        if (names.contains(word) || earlier.containsKey(word)) {
          continue;
        }
        Located job = dependency(word, names, members, chosen, line, key);
        if (home != null && !home.equals(job.member())) {
          throw new InvalidInput(
              line,
              "%s: job %s is on %s and not on %s, and jobs that depend on each other share a cluster; submit them in one file, or with the same --cluster"
                  .formatted(key, job.id(), job.member(), home));
        }
        home = job.reachable();
        earlier.put(word, job);
      }
    }
    return earlier;
  }

  private Located dependency(
      String word,
      Set<String> names,
      MemberClusters members,
      Optional<MemberCluster> chosen,
      int line,
      String key) {
    try {
      return Located.find(store, members, word, chosen);
    } catch (ApiFailure unknown) {
      throw new InvalidInput(
          line,
          key
              + ": "
              + (names.isEmpty() || word.matches("\\d+")
                  ? unknown.getMessage()
                  : "no job here is named "
                      + Words.quote(word)
                      + "; "
                      + Words.suggest(word, names)));
    }
  }
}
