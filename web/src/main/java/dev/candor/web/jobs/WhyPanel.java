package dev.candor.web.jobs;

import dev.candor.model.api.JobView;
import dev.candor.model.api.WhyView;
import dev.candor.model.text.Json;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Link;
import dev.candor.web.words.Text;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of a job's page that takes a forecast, and so is loaded after the rest. */
public record WhyPanel(WhyView why, List<Offer> offers) {
  private static final int NEAREST = 6;

  /**
   * A remedy.
   *
   * @param fields the form with which {@link JobActions#remedy} applies it; empty if the visitor
   *     cannot
   */
  public record Offer(WhyView.Remedy remedy, List<Map.Entry<String, String>> fields) {}

  public static WhyPanel of(Visit visit, String id) {
    JobView job = visit.api().job(id);
    WhyView why = visit.api().get("/v1/jobs/{id}/why", id, Link.to(""), WhyView.class);
    return new WhyPanel(
        why,
        why.remedies().stream()
            .map(
                remedy ->
                    new Offer(
                        remedy,
                        visit.owns(job) && mayApply(visit, remedy) ? fields(remedy) : List.of()))
            .toList());
  }

  private static boolean mayApply(Visit visit, WhyView.Remedy remedy) {
    return visit.caller().isAdmin()
        || (!remedy.needsAdmin()
            && remedy.release().stream().allMatch(id -> visit.controls(visit.api().job(id))));
  }

  private static List<Map.Entry<String, String>> fields(WhyView.Remedy remedy) {
    if (!remedy.change().isEmpty()) {
      return List.of(Map.entry("change", Json.MAPPER.writeValueAsString(remedy.change())));
    }
    return Stream.concat(
            remedy.release().stream().map(job -> Map.entry("release", job)),
            remedy.resume().stream().map(node -> Map.entry("resume", node)))
        .toList();
  }

  /** The jobs that the answer's fields name. */
  public List<String> named() {
    return Stream.concat(
            why.blockers().stream(),
            why.remedies().stream().flatMap(remedy -> remedy.release().stream()))
        .toList();
  }

  /** The holders that will have left soonest, which are told of in full. */
  public List<WhyView.Holder> nearest() {
    return why.holders().stream().limit(NEAREST).toList();
  }

  public List<String> further() {
    return why.holders().stream().skip(NEAREST).map(WhyView.Holder::job).toList();
  }

  /** The blockers that do not run. */
  public List<String> others() {
    List<String> holders = why.holders().stream().map(WhyView.Holder::job).toList();
    return why.blockers().stream().filter(job -> !holders.contains(job)).toList();
  }

  /** "2 of higher priority, 1 older". */
  public String ahead() {
    return new TreeMap<>(why.ahead())
        .entrySet().stream()
            .filter(jobs -> jobs.getValue() > 0)
            .map(jobs -> Text.number(jobs.getValue()) + " " + jobs.getKey().grounds())
            .collect(Collectors.joining(", "));
  }
}
