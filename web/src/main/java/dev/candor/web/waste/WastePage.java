package dev.candor.web.waste;

import dev.candor.model.api.ClusterView;
import dev.candor.model.text.Durations;
import dev.candor.model.waste.WasteView;
import dev.candor.server.http.ApiFailure;
import dev.candor.web.visit.Api;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Link;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who holds what and does not use it.
 *
 * @param waste with one row more than is shown, if there are more. It is null if the API refused
 * @param clusters those to choose from, on a router, since each has its own report
 */
public record WastePage(
    String period,
    @Nullable WasteView waste,
    @Nullable String refusal,
    List<ClusterView> clusters) {
  public static final String NOW = "now";
  public static final List<String> PERIODS = List.of(NOW, "1d", "7d", "30d");
  public static final int ROWS = 50;

  /** The period holds too much, or no one cluster was chosen. */
  private static final List<Integer> NARROWER_HELPS = List.of(400, 409);

  public static WastePage of(Visit visit) {
    String period = visit.choice("period", PERIODS);
    Api api = visit.api();
    Link query =
        visit
            .passing("queue", "user", "cluster")
            .with("limit", ROWS + 1)
            .with(
                "since", period.equals(NOW) ? null : Instant.now().minus(Durations.parse(period)));
    try {
      return new WastePage(
          period, api.get("/v1/waste", "", query, WasteView.class), null, List.of());
    } catch (ApiFailure failure) {
      if (!NARROWER_HELPS.contains(failure.problem().status())) {
        throw failure;
      }
      return new WastePage(
          period,
          null,
          failure.problem().detail(),
          api.isRouter() && visit.parameter("cluster") == null && failure.problem().status() == 409
              ? api.list("/v1/clusters", Link.to("").with("limit", Api.MOST), ClusterView.class)
                  .items()
              : List.of());
    }
  }

  /** The resources of which a smaller request would have done. */
  public static List<String> oversized(WasteView.JobWaste job) {
    return List.copyOf(job.wasted().amounts().keySet());
  }
}
