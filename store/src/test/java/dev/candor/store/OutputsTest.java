package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.protocol.OutputStreamName;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OutputsTest extends OnBothDatabases {
  private static final long PLENTY = 1 << 20;

  @Test
  void aCopyCountsOnceAndOnlyFromItsOwnNode() throws SQLException {
    OutputCopy copy = ran(1, "ann", 10);
    store.keepOutput(List.of(new OutputCopy(copy.attempt(), "n2", copy.streams())), PLENTY);
    assertThat(stdout(1)).isEmpty();

    store.keepOutput(List.of(copy, copy), PLENTY);
    reopen(3_000);
    KeptEnd end = stdout(1).orElseThrow();
    assertThat(List.of(end.written(), end.start())).containsExactly(110L, 100L);
    assertThat(end.length()).isEqualTo(10);
    assertThat(
            store.outputBytes(
                store.attempt(1, 0, null).orElseThrow(), OutputStreamName.STDOUT, 3, 100))
        .contains(new byte[7]);
    assertThat(number("SELECT sum(kept) FROM output_totals")).isEqualTo(10);
  }

  @Test
  void aFloodCostsItsOwnUsersOldestOutputFirst() {
    List<OutputCopy> copies =
        List.of(ran(1, "ann", 10), ran(2, "bo", 40), ran(3, "bo", 40), ran(4, "bo", 40));
    assertThat(store.keepOutput(copies, 60)).isFalse();
    assertThat(LongStream.rangeClosed(1, 4).mapToObj(job -> stdout(job).orElseThrow().dropped()))
        .containsExactly(false, true, true, false);
  }

  @Test
  void itGoesWithItsJob() throws SQLException {
    store.keepOutput(List.of(ran(1, "ann", 10)), PLENTY);
    store.commit(List.of(), List.of(), 2 * Days.MILLIS);
    while (store.prune(Days.MILLIS)) {
      assertThat(store.prunedTo()).isEqualTo(Days.MILLIS);
    }
    assertThat(number("SELECT count(*) FROM outputs")).isZero();
    assertThat(number("SELECT sum(kept) FROM output_totals")).isZero();
  }

  private OutputCopy ran(long id, String user, int bytes) {
    Job job = Samples.job(id, user, "lab");
    Attempt attempt = Samples.attempt(id, 0, 1);
    commit(
        new Event.JobAccepted(job),
        new Event.AttemptStarted(job, attempt),
        new Event.AttemptEnded(900, job, attempt, Outcome.of(Termination.SUCCEEDED, ""), null),
        new Event.JobEnded(Samples.ended(job, JobState.SUCCEEDED)));
    return new OutputCopy(
        attempt.id(),
        attempt.node(),
        Map.of(OutputStreamName.STDOUT, new StreamEnd(100 + bytes, 100, new byte[bytes])));
  }

  private Optional<KeptEnd> stdout(long job) {
    return store.output(store.attempt(job, 0, null).orElseThrow(), OutputStreamName.STDOUT);
  }
}
