package dev.candor.web.clusters;

import dev.candor.model.api.ClusterView;
import dev.candor.model.api.Page;
import dev.candor.model.api.PolicyView;
import dev.candor.model.text.Words;
import dev.candor.server.http.ApiFailure;
import dev.candor.web.visit.Api;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Link;
import java.util.List;
import java.util.Objects;

/** A federation's clusters, and how jobs are routed among them. */
public record ClustersPage(Page<ClusterView> clusters, List<PolicyView> policies) {
  private static final int SIZE = 100;

  public static ClustersPage of(Visit visit) {
    Api api = router(visit);
    return new ClustersPage(
        api.list("/v1/clusters", visit.passing("cursor").with("limit", SIZE), ClusterView.class),
        api.list("/v1/policies", Link.to(""), PolicyView.class).items());
  }

  public static void change(Visit visit, String verb) {
    router(visit)
        .run(
            "POST /v1/clusters/{name}/" + verb,
            Objects.toString(visit.field("name"), ""),
            Link.to(""),
            "");
    visit.goBack("/clusters");
  }

  private static Api router(Visit visit) {
    if (!visit.api().isRouter()) {
      throw new ApiFailure(
          404, "only a federation's router has clusters, and this is one cluster's server");
    }
    return visit.api();
  }

  /** "east (3), west (1)". */
  public static String shares(PolicyView policy) {
    return policy.clusters().isEmpty()
        ? "all"
        : Words.list(
            policy.clusters().stream()
                .map(
                    share ->
                        share.name()
                            + (share.weight() == 1 ? "" : " (weight " + share.weight() + ")"))
                .toList());
  }
}
