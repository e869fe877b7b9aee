package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.ConfigView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.history.History;
import dev.candor.model.history.JobAction;
import dev.candor.model.history.NodeChange;
import dev.candor.model.history.PastAttempt;
import dev.candor.model.history.PastJob;
import dev.candor.model.history.PastShare;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.PastUse;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class PeriodTest extends OnBothDatabases {
  private static final long HOUR = 3_600_000;

  @Test
  void aPeriodHasTheJobsThatLivedInItWithAllThatBecameOfThem() {
    Job job = Samples.job(1, "ann", "lab");
    Attempt attempt = Samples.attempt(1, 0, 1);
    commit(Samples.accepted(job, JobState.RUNNING));
    commit(Samples.accepted(Samples.job(2, "bo", "lab"), JobState.FAILED));
    store.commit(
        List.of(
            new Event.AttemptStarted(job, attempt),
            new Event.StopOrdered(300, job, attempt, new Stop(Termination.CANCELLED, "", null)),
            new Event.AttemptEnded(400, job, attempt, Outcome.of(Termination.CANCELLED, ""), null)),
        List.of(
            new Write.Freed(attempt.id(), 450),
            new Write.Acted(1, 300, JobAction.Kind.CANCEL),
            new Write.Acted(2, 950, JobAction.Kind.HOLD)),
        2_000);

    assertThat(history(0, 100).jobs()).isEmpty();
    assertThat(history(900, 999).jobs())
        .extracting(PastJob::id, past -> past.actions().size())
        .containsExactly(tuple("1", 1), tuple("2", 0));
    assertThat(history(901, 999).jobs().stream().flatMap(past -> past.attempts().stream()))
        .containsExactly(
            new PastAttempt(
                0,
                "n1",
                Samples.HELD,
                List.of(0, 2),
                at(200),
                at(300),
                at(400),
                at(450),
                Termination.CANCELLED,
                null,
                null,
                false,
                Resources.NONE));
    assertThat(store.history(900, 999, 3, _ -> Resources.NONE)).isPresent();
    assertThat(store.history(900, 999, 2, _ -> Resources.NONE)).isEmpty();
  }

  @Test
  void itBeginsWithWhatHeldAtItsStart() {
    for (int version = 1; version <= 3; version++) {
      store.commit(
          List.of(
              new Event.NodeChanged(node(version * HOUR)),
              new Event.UseSaved(new PastUse("lab", "ann", version / 8.0, version * HOUR))),
          List.of(
              new Write.ConfigApplied(
                  new ConfigView(version, at(version * HOUR), "root", "{}"), Config.parse("{}"))),
          version * HOUR);
    }
    commit(new Event.NodeRemoved(4 * HOUR, "n1", "root"));

    History history = history(2 * HOUR + 1, 5 * HOUR);

    assertThat(history.configs()).extracting(ConfigView::version).containsExactly(2L, 3L);
    assertThat(history.pastUse()).containsExactly(new PastShare("lab", "ann", 0.25, at(2 * HOUR)));
    assertThat(history.nodes())
        .containsExactly(
            NodeChange.of(node(2 * HOUR)),
            NodeChange.of(node(3 * HOUR)),
            NodeChange.removal("n1", 4 * HOUR));
  }

  @Test
  void ofARemovalAndAJoinInOneCommitTheLaterWins() {
    Event removed = new Event.NodeRemoved(60, "n1", "root");
    Event joined = new Event.NodeChanged(node(60));
    Write bound = new Write.NodeBound("n1", "new");
    Write unbound = new Write.NodeUnbound("n1");

    store.commit(List.of(removed, joined), List.of(unbound, bound), 2_000);
    Loaded rejoined = store.load(3_000);
    store.commit(List.of(joined, removed), List.of(bound, unbound), 2_000);
    Loaded gone = store.load(3_000);

    assertThat(rejoined.state().nodes()).containsExactly(node(60));
    assertThat(rejoined.identities()).containsExactly(entry("n1", "new"));
    assertThat(gone.state().nodes()).isEmpty();
    assertThat(gone.identities()).isEmpty();
  }

  private History history(long since, long until) {
    return store.history(since, until, 100, _ -> Resources.NONE).orElseThrow();
  }

  private static Node node(long changedAt) {
    return new Node(Samples.node(true).spec(), true, false, null, null, changedAt, "joined");
  }

  private static Instant at(long millis) {
    return Instant.ofEpochMilli(millis);
  }
}
