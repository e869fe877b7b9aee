package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.history.ActivityView;
import dev.candor.model.job.JobState;
import dev.candor.model.text.Json;
import dev.candor.model.window.WindowRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the pages say, as the server sends them. */
class PagesTest extends Cluster {
  private final Guest guest = Guest.loggedIn(server.address(), server.adminToken());

  @Test
  void aPreemptionShowsWhereverItBelongs() {
    String victim =
        submit(
            "name: %s, queue: lab, command: sleep 600, resources: {cpu: 2}"
                .formatted(json(MARKUP)));
    await("its start", () -> state(victim) == JobState.RUNNING);
    assertThat(guest.text("/queues"))
        .contains(
            "2 , 1 borrowed",
            "guarantee 1",
            "limit 2",
            "1 of 1 running",
            "each user in grant 10 gpu-hours a week 0 0 10");
    String winner =
        submit("name: %s, queue: lab, priority: 1, command: sleep 600".formatted(json(MARKUP)));
    await("the preemption", () -> state(winner) == JobState.RUNNING);

    assertThat(guest.text("/"))
        .contains(
            "Job " + victim + " , task 0, gave way to job " + winner,
            "queue_limit Its queue is at its limit 1 job 1 in lab");
    assertThat(guest.text("/preemptions"))
        .contains("lab took from lab 1 2 CPUs", "preempted after");
    assertThat(guest.text("/preemptions?by=user&queue=default")).contains("There is no receipt");
    assertThat(guest.text("/jobs/" + victim)).contains("preempted", "it lost", "queue_limit");
    assertThat(guest.text("/jobs/" + victim + "/why"))
        .contains("It was stopped for another job", "In its way");
    assertThat(guest.text("/nodes")).contains("1 held 1 scattered", "at most 1 on one node");
    for (String path :
        List.of(
            "/jobs",
            "/jobs/" + victim,
            "/jobs/" + victim + "/why",
            "/node?name=n1",
            "/jobs?name=" + Guest.escape(MARKUP))) {
      assertThat(guest.html(path)).as(path).contains("&lt;img").doesNotContain("<img", "<script>");
    }
  }

  @Test
  void theChartsHaveAPastOnceTheLoadWasSampled() {
    await(
        "a sample with the node",
        () -> {
          String json =
              guest
                  .get("/v1/activity?period=1m", "Authorization", "Bearer " + server.adminToken())
                  .body();
          return Json.MAPPER.readValue(json, ActivityView.class).samples().stream()
                  .filter(sample -> sample.load().nodes() == 1)
                  .count()
              > 1;
        });
    assertThat(guest.text("/?period=10m"))
        .contains("cpu 0% 0 of 2", "memory 0% 0 of 4 GiB", "10m ago");
  }

  @Test
  void aQueuesWaitingJobsIncludeOneThatRunsInPart() {
    String id = submit("queue: lab, count: 3, command: sleep 600");
    await("its start", () -> state(id) == JobState.RUNNING);
    String waiting = Guest.find("href=\"([^\"]+)\">1 waiting", guest.html("/queues?queue=lab"));
    assertThat(guest.html(waiting)).contains("id=\"job-" + id + "\"", "selected>waiting, running");
  }

  @Test
  void aFailureShowsItsCauseAndItsLastWords() {
    String id = submit("command: 'echo \"<b>no such shard\" >&2; exit 3'");
    await("its end", () -> state(id).hasEnded());
    assertThat(guest.html("/")).contains("id=\"failed-" + id + "\"");
    assertThat(guest.html("/jobs/" + id))
        .contains("\">&lt;b&gt;no such shard", ">failed<")
        .doesNotContain("data-live");
  }

  @Test
  void aHoldIsReleasedByItsRemedy() {
    String first = submit("command: sleep 600, resources: {cpu: 2}");
    String id = submit("command: sleep 600");
    assertThat(Guest.header(guest.submit("/jobs/" + id + "/hold", ""), "Location"))
        .isEqualTo("/jobs/" + id);
    admin.cancel(first);
    await("room", () -> state(first).hasEnded());
    assertThat(guest.text("/jobs/" + id)).contains("Release", "held");
    await(
        "the remedy",
        () -> guest.html("/jobs/" + id + "/why").contains("name=\"release\" value=\"" + id + "\""));
    guest.submit("/jobs/" + id + "/remedy", "release=" + id);
    assertThat(state(id)).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aSearchIsPagedWithoutLossOrRepeat() {
    String file =
        IntStream.range(0, 120)
            .mapToObj(
                i ->
                    "{name: %s-%d, command: x, resources: {gpu: 1}}"
                        .formatted(i % 2 == 0 ? "Even" : "odd", i))
            .collect(Collectors.joining(","));
    String id = submit("jobs: [" + file + "]");
    String first = guest.html("/jobs?name=even&reason=no_matching_node");
    String second = guest.html(Guest.find("rel=\"next\" href=\"([^\"]+)\"", first));
    assertThat(
            Pattern.compile("(?:Even|odd)-(\\d+)</a>")
                .matcher(first + second)
                .results()
                .map(name -> Integer.valueOf(name.group(1))))
        .containsExactlyElementsOf(IntStream.range(0, 60).mapToObj(i -> 118 - 2 * i).toList());
    assertThat(second).doesNotContain("rel=\"next\"");
    assertThat(guest.text("/jobs?name=even&reason=held")).contains("No job matches");
    assertThat(Guest.header(guest.get("/jobs?name=%23" + id), "Location")).isEqualTo("/jobs/" + id);
  }

  @Test
  void aLongOutputIsFollowedFromItsEnd() {
    String id = submit("command: seq 100000");
    await("its end", () -> state(id).hasEnded());
    String logs = "/jobs/" + id + "/output?stream=stdout";
    int length = guest.html(logs).length();
    for (int offset : List.of(0, length - 14, length - 13, length - 7, length)) {
      HttpResponse<String> tail = guest.get(logs + "&tail=13&offset=" + offset);
      int skipped = Math.max(0, length - 13 - offset);
      assertThat(tail.body())
          .isEqualTo("99999\n100000\n".substring(offset + skipped - (length - 13)));
      assertThat(Guest.header(tail, "Candor-Dropped-Bytes"))
          .isEqualTo(skipped == 0 ? "" : Integer.toString(skipped));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/jobs/99999, 404, There is no job 99999",
    "/node?name=none, 404, There is no node",
    "/node, 400, say which node",
    "/clusters, 404, router",
    "/nothing, 404, There is no page",
    "/?period=1y, 400, unknown value",
    "/jobs?state=wating, 200, did you mean",
    "/nodes?state=dwon, 400, did you mean",
    "/jobs?cursor=x, 200, not a cursor of this list",
    "/queues?cursor=-1, 400, not a cursor of this list",
    "/jobs?name=%00%25_, 200, No job matches",
    "/nodes?search=%3Cb%3Enone&resource=x, 200, No node matches",
    "/queues?queue=none&unknown=1, 200, no such queue"
  })
  void aWrongAddressGetsAnExplanation(String path, int status, String words) {
    HttpResponse<String> answer = guest.get(path);
    assertThat(answer.statusCode()).isEqualTo(status);
    assertThat(answer.body()).startsWith("<!doctype html>").contains(words);
  }

  @Test
  void aWindowShowsOnItsNodesAndInTheWaitsThatItCauses() {
    WindowRequest request =
        new WindowRequest(List.of("n1"), null, Duration.ofHours(1), List.of(), MARKUP);
    String window = admin.windows().add(request).value().id();
    try {
      String job = submit("command: sleep 600");
      for (String path : List.of("/nodes", "/node?name=n1", "/jobs/" + job)) {
        assertThat(guest.text(path))
            .as(path)
            .containsIgnoringCase("window " + window)
            .contains("sets n1 aside");
        assertThat(guest.html(path))
            .as(path)
            .contains("&lt;img")
            .doesNotContain("<img", "<script>");
      }
    } finally {
      admin.windows().remove(window);
    }
  }
}
