package dev.candor.simulator.replay;

import dev.candor.model.config.Config;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.history.History;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.simulator.Watcher;
import dev.candor.simulator.scenario.Change;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import java.time.temporal.ChronoUnit;

/** Plays a history: as it was, and under the present and a proposed set-up. */
public final class Replay {
  private final History history;
  private final Scenario asItWas;

  /**
   * Prepares the history for playing.
   *
   * @throws InvalidInput if the period is empty
   */
  public Replay(History history) {
    if (history.jobs().isEmpty()) {
      throw new InvalidInput(
          0,
          "no job waited or ran from %s to %s, so there is nothing to replay"
              .formatted(
                  history.since().truncatedTo(ChronoUnit.SECONDS),
                  history.until().truncatedTo(ChronoUnit.SECONDS)));
    }
    this.history = history;
    this.asItWas = HistoryScenario.of(history);
  }

  /**
   * Plays it up to three times.
   *
   * @throws InvalidInput if the proposal names a node that the period lacks
   */
  public ReplayReport play(Proposal proposal) {
    return play(proposal, Watcher.NONE, Watcher.NONE);
  }

  /** The same. With no proposal, the first watcher sees it as it was, and the second nothing. */
  public ReplayReport play(Proposal proposal, Watcher ofPresent, Watcher ofProposed) {
    Scenario present = underPresentConfig();
    Scenario proposed = under(proposal);
    boolean realIsPresent = proposal.isEmpty() || present.equals(asItWas);
    ReplayRun real = ReplayRun.of(asItWas, realIsPresent ? ofPresent : Watcher.NONE);
    return new ReplayReport(
        history.since(),
        history.until(),
        history.jobs().size(),
        Fidelity.of(history, real),
        proposal.isEmpty()
            ? null
            : Comparison.of(
                history.jobs(),
                realIsPresent ? real : ReplayRun.of(present, ofPresent),
                ReplayRun.of(proposed, ofProposed),
                proposal.rightSize() ? new SmallerRequests(history) : null));
  }

  /** The side of a comparison that has the proposal. */
  private Scenario under(Proposal proposal) {
    Scenario changed = proposal.applyTo(underPresentConfig());
    return proposal.rightSize() ? new SmallerRequests(history).applyTo(changed) : changed;
  }

  /** The side of a comparison that has no proposal. */
  private Scenario underPresentConfig() {
    return history.configs().size() > 1
        ? asItWas
            .withConfig(Config.parse(history.configs().getLast().text()))
            .withCluster(
                asItWas.nodes(),
                asItWas.changes().stream()
                    .filter(change -> !(change.action() instanceof Change.Configure))
                    .toList())
        : asItWas;
  }

  /**
   * The history as a scenario file, with every name hidden.
   *
   * @throws InvalidInput if the file would be too large to read back
   */
  public String export() {
    String text = new ScenarioExport(asItWas).text();
    if (text.length() > ScenarioFile.MAX_BYTES) {
      throw new InvalidInput(
          0,
          "the scenario would be larger than the limit of %s; export a shorter period"
              .formatted(Quantities.format(Resources.MEMORY, ScenarioFile.MAX_BYTES)));
    }
    return text;
  }
}
