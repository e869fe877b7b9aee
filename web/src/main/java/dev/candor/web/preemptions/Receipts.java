package dev.candor.web.preemptions;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.Page;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.web.visit.Api;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Link;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The preemptions of a period.
 *
 * @param totals null if there were none
 * @param flows the most work lost first, out of the {@code counted} latest receipts
 */
public record Receipts(
    String period,
    String by,
    @Nullable PreemptionTotals totals,
    List<Flow> flows,
    int counted,
    Page<ReceiptView> receipts) {
  public static final List<String> PERIODS = List.of("1d", "7d", "30d", "all");
  public static final List<String> SIDES = List.of("queue", "user");

  private static final int SIZE = 50;
  public static final int MOST_ROWS = 12;
  private static final int MOST_COUNTED = 1_000;

  /** What one queue or user took from another. */
  public record Flow(
      String gainer, String loser, long attempts, Resources taken, ResourceSeconds lost) {
    private Flow plus(Flow other) {
      return new Flow(
          gainer, loser, attempts + other.attempts, taken.plus(other.taken), lost.plus(other.lost));
    }
  }

  public static Receipts of(Visit visit) {
    String period = visit.choice("period", PERIODS);
    String by = visit.choice("by", SIDES);
    Api api = visit.api();
    Link query =
        visit
            .passing("queue", "user", "cluster")
            .with(
                "since",
                period.equals("all") ? null : Instant.now().minus(Durations.parse(period)));
    List<ReceiptView> latest =
        api.list("/v1/preemptions", query.with("limit", MOST_COUNTED), ReceiptView.class).items();
    PreemptionTotals totals =
        latest.isEmpty()
            ? null
            : api.get("/v1/preemptions/totals", "", query, PreemptionTotals.class);
    return new Receipts(
        period,
        by,
        totals,
        totals == null ? List.of() : flows(latest, by.equals("user"), totals),
        latest.size(),
        api.list(
            "/v1/preemptions",
            query.with("cursor", visit.parameter("cursor")).with("limit", SIZE),
            ReceiptView.class));
  }

  private static List<Flow> flows(
      List<ReceiptView> receipts, boolean byUser, PreemptionTotals totals) {
    return receipts.stream()
        .map(
            receipt ->
                new Flow(
                    byUser ? receipt.forUser() : receipt.forQueue(),
                    byUser ? receipt.user() : receipt.queue(),
                    1,
                    receipt.taken(),
                    receipt.lost()))
        .collect(
            Collectors.toMap(
                flow -> List.of(flow.gainer(), flow.loser()),
                flow -> flow,
                Flow::plus,
                LinkedHashMap::new))
        .values()
        .stream()
        .sorted(Comparator.comparingDouble(flow -> -part(flow.lost(), totals)))
        .toList();
  }

  public List<PreemptionTotals.Total> losers() {
    return largest(
        by.equals("user")
            ? requireNonNull(totals).lostByUser()
            : requireNonNull(totals).lostByQueue());
  }

  public List<PreemptionTotals.Total> gainers() {
    return largest(
        by.equals("user")
            ? requireNonNull(totals).gainedByUser()
            : requireNonNull(totals).gainedByQueue());
  }

  public double part(Flow flow) {
    return part(flow.lost(), requireNonNull(totals));
  }

  /** Of all the work that was lost, in the resource of which that is most. */
  private static double part(ResourceSeconds lost, PreemptionTotals totals) {
    return totals.all().lost().amounts().entrySet().stream()
        .filter(whole -> whole.getValue().signum() > 0)
        .mapToDouble(
            whole -> lost.get(whole.getKey()).doubleValue() / whole.getValue().doubleValue())
        .max()
        .orElse(0);
  }

  private List<PreemptionTotals.Total> largest(List<PreemptionTotals.Total> all) {
    return all.stream()
        .sorted(Comparator.comparingDouble(total -> -part(total.lost(), requireNonNull(totals))))
        .toList();
  }
}
