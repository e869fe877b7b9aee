package dev.candor.federation.homes;

import dev.candor.federation.calls.MemberClusters;
import dev.candor.federation.store.FederationStore;
import dev.candor.federation.store.MemberCluster;
import dev.candor.federation.store.RoutedJob;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobState;
import dev.candor.model.text.Words;
import dev.candor.server.http.ApiFailure;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a job is now, after any moves.
 *
 * @param routed null for one that was submitted to its cluster directly
 */
public record Located(JobId id, MemberCluster member, @Nullable RoutedJob routed) {
  /**
   * Finds the cluster for an id, which may yet say that it has no such job.
   *
   * @param chosen the cluster whose job a bare number is
   */
  public static Located find(
      FederationStore store, MemberClusters members, String word, Optional<MemberCluster> chosen) {
    boolean bare = word.matches("\\d{1,18}");
    JobId id =
        (bare
                ? chosen.map(member -> new JobId(member.name(), Long.parseLong(word)))
                : JobId.parse(word))
            .filter(parsed -> members.find(parsed.cluster()).isPresent())
            .orElseThrow(
                () ->
                    new ApiFailure(
                        404,
                        "there is no job %s; an id here begins with its cluster's name%s"
                            .formatted(
                                Words.quote(word),
                                members.all().isEmpty()
                                    ? ""
                                    : ", as in "
                                        + members.all().getFirst().name()
                                        + "-"
                                        + (bare ? word : "1"))));
    return find(store, members, id);
  }

  static Located find(FederationStore store, MemberClusters members, JobId id) {
    RoutedJob routed = store.job(id).orElse(null);
    JobId next = routed == null ? null : routed.movedTo();
    return next == null
        ? new Located(id, members.named(id.cluster()), routed)
        : find(store, members, next);
  }

  /** The path of the job at its cluster. */
  public String path() {
    return "/v1/jobs/" + id.number();
  }

  /** Its cluster, if routers may call that. */
  public MemberCluster reachable() {
    return MemberClusters.reachable(
        member,
        absence -> "job %s is on %s, which %s; %s".formatted(id, member, absence, lastNews()));
  }

  private String lastNews() {
    if (routed == null) {
      return "only that cluster knows how it stands";
    }
    if (routed.forgotten()) {
      return "before then it no longer knew the job, after a restore or because old history was deleted";
    }
    JobState end = routed.endedAs();
    if (end != null) {
      return "it had ended before then (" + end.code() + ")";
    }
    return "it may still be running there, and runs nowhere else unless an admin moves it"
        + (member.silent() ? " with 'candor move " + id + " --to CLUSTER'" : "");
  }
}
