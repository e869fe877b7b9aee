package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.AttemptView;
import dev.candor.model.job.JobState;
import dev.candor.model.text.Json;

/** A test of submitted tasks on the real node. */
abstract class WithTasks extends OnKubelet {
  /** The keys are the inside of a YAML flow mapping. Returns the job's id. */
  String submit(String name, String keys, String script) {
    return candor
        .submit(
            "{name: %s, image: %s, command: [sh, -c, %s], %s}"
                .formatted(name, IMAGE, Json.MAPPER.writeValueAsString(script), keys),
            null)
        .value()
        .getFirst()
        .id();
  }

  String output(String job) {
    return output(job, 0, 1);
  }

  String output(String job, int task, int attempt) {
    return get(
        "/v1/jobs/%s/logs?stream=stdout&task=%d&attempt=%d"
            .formatted(job(job).id(), task, attempt));
  }

  void awaitOutput(String job, String expected) {
    eventually(() -> assertThat(output(job)).isEqualTo(expected));
  }

  /**
   * Waits until the job's only task has written its first line, and the server knows that it runs.
   */
  void awaitReady(String job) {
    eventually(() -> assertThat(output(job)).startsWith("ready\n"));
    reaches(podOf(job), "Running");
  }

  String podOf(String job) {
    return eventually(
        () -> assertThat(attempts(job)).last().extracting(AttemptView::pod).isNotNull().actual());
  }

  void awaitState(String job, JobState state) {
    eventually(() -> assertThat(job(job).state()).as("%s", job(job)).isEqualTo(state));
  }
}
