package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.state.SharedClock;
import dev.candor.model.state.WaitClock;
import dev.candor.store.queries.JobQueries;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SearchTest extends OnBothDatabases {
  private static final JobFilter ALL = new JobFilter(Set.of(), null, null);

  private void add(long id, String name, String user, String queue, JobState state) {
    Job sample = Samples.job(id, user, queue);
    commit(
        Samples.accepted(
            new Job(
                id,
                sample.submitter(),
                queue,
                1,
                sample.spec().withNameAndAfter(name, List.of()),
                null,
                List.of()),
            state));
  }

  private List<Long> find(JobFilter filter, String name, WaitReason reason) {
    return store
        .search(filter, new JobSearch(name, reason, null, null, null), Long.MAX_VALUE, 9)
        .jobs()
        .stream()
        .map(ListedJob::id)
        .toList();
  }

  @Test
  void aClockThatFollowsASharedOneHasItsReasonAndItsSeconds() {
    add(2, "train", "bo", "lab", JobState.WAITING);
    WaitClock own = Samples.clock(4, 1);
    SharedClock shared = new SharedClock(9, 0, own.reason(), WaitTotals.NONE, 100);
    commit(new Event.ClockSaved(300, own, shared));
    commit(new Event.SharedClockChanged(shared.change(WaitReason.RESERVED, 1_000)));

    assertThat(find(ALL, null, own.reason())).isEmpty();
    assertThat(find(ALL, null, WaitReason.RESERVED)).containsExactly(2L);
    WaitTotals totals = own.totals().plus(own.reason(), 700);
    assertThat(store.load(3_000).state().clocks())
        .containsExactly(
            new WaitClock(4, "lab", "ann", WaitReason.RESERVED, 1, totals, 1_000, 1_000));
  }

  @Test
  void aPartOfANameIsTakenLetterByLetter() {
    add(1, "Train_50%!", "ann", "lab.vision", JobState.SUCCEEDED);
    add(2, "train-500", "bo", "lab", JobState.WAITING);
    add(3, "say \"héllo\" \\o", "ann", "labs", JobState.FAILED);
    commit(new Event.ClockSaved(300, Samples.clock(4, 1), null));

    assertThat(find(ALL, "tRAIN", null)).containsExactly(2L, 1L);
    for (String part : List.of("n_5", "50%", "%!")) {
      assertThat(find(ALL, part, null)).as(part).containsExactly(1L);
    }
    assertThat(find(ALL, "\"héllo\" \\", null)).containsExactly(3L);
    assertThat(find(new JobFilter(Set.of(), "ann", "lab"), "a", null)).containsExactly(1L);
    assertThat(find(new JobFilter(Set.of(JobState.FAILED), null, null), "a", null))
        .containsExactly(3L);
    assertThat(find(ALL, null, WaitReason.RESOURCES)).containsExactly(2L);
    assertThat(find(ALL, null, WaitReason.HELD)).isEmpty();
  }

  @Test
  void aSearchGoesOnFromTheEndOfItsStretch() {
    add(2, "needle", "ann", "lab", JobState.WAITING);
    add(3, "needle", "ann", "lab", JobState.WAITING);
    add(JobQueries.STRETCH + 2, "hay", "ann", "lab", JobState.WAITING);
    JobSearch search = new JobSearch("needle", null, null, null, null);

    assertThat(store.search(ALL, search, Long.MAX_VALUE, 9))
        .isEqualTo(new JobSearch.Found(List.of(new ListedJob(3, null)), 3L));
    assertThat(store.search(ALL, search, 3, 9))
        .isEqualTo(new JobSearch.Found(List.of(new ListedJob(2, null)), null));
    assertThat(store.search(ALL, search, 9, 1).rest()).isEqualTo(3);
  }
}
