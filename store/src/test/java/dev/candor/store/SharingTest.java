package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.Submitter;
import dev.candor.model.state.LiveState;
import java.util.List;
import org.junit.jupiter.api.Test;

class SharingTest extends StoreFixture {
  @Test
  void loadedJobsShareWhatIsEqualAndKeepWhatIsNot() {
    List<Job> jobs =
        List.of(job(1, "a", "x"), job(2, "a", "x"), job(3, "b", "x"), job(4, "a", "two\\nlines"));
    jobs.forEach(job -> commit(Samples.accepted(job, JobState.WAITING)));

    List<Job> loaded = reopen(3_000).state().jobs().stream().map(LiveState.LiveJob::job).toList();

    assertThat(loaded).isEqualTo(jobs);
    JobSpec first = loaded.getFirst().spec();
    assertThat(loaded.get(1).spec()).isSameAs(first);
    assertThat(loaded.get(2).spec().groups()).isSameAs(first.groups());
    assertThat(loaded.get(3).spec().group(0).env()).isSameAs(first.group(0).env());
  }

  private static Job job(long id, String name, String argument) {
    JobSpec spec =
        Samples.admitted(
            """
                {name: %s, queue: lab, gang: true, priority: 3, retry_delay: 7s, grace: 9s, after: ['7'],
                 labels: {k: v}, on_disconnect: stop, output: o%%t, inherit_env: false, groups: {
                  head: {command: [run, "%s"], env: {A: b}, image: busybox, workdir: /w, time_limit: 1h},
                  rest: {command: [run], count: 2, node_selector: {arch: amd64}, resources: {gpu: 0.5}}}}"""
                .formatted(name, argument));
    return new Job(id, new Submitter("ann", true, "/home"), "lab", id, spec, null, List.of(7L));
  }
}
