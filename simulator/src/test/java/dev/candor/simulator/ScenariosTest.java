package dev.candor.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.document.Document;
import dev.candor.model.document.Value;
import dev.candor.model.text.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Plays each story under {@code resources/scenarios}, and holds it to its {@code expect}. */
class ScenariosTest {
  static Stream<Path> stories() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/test/resources/scenarios"))) {
      return files.filter(Files::isRegularFile).sorted().toList().stream();
    }
  }

  @ParameterizedTest
  @MethodSource("stories")
  void goesAsExpected(Path story) throws IOException {
    String text = Files.readString(story);
    Played played = Played.of(text);
    List<Value> expectations =
        Document.parse(text).members().stream()
            .filter(member -> member.key().equals("expect"))
            .findFirst()
            .orElseThrow()
            .members();

    assertThat(expectations).isNotEmpty().allSatisfy(expectation -> check(played, expectation));
  }

  private static void check(Played played, Value expectation) {
    if (expectation.key().equals("displaced")) {
      assertThat(played.all("attempt_ended").filter(event -> event.has("for_job")))
          .hasSize(Integer.parseInt(expectation.text()));
      return;
    }
    for (Value item : expectation.members()) {
      String key = item.key();
      switch (expectation.key()) {
        case "starts" ->
            assertThat(played.all("attempt_started", key).map(Played::time).findFirst())
                .as(key)
                .contains(item.duration());
        case "state" ->
            assertThat(played.all("job_ended", key).map(event -> event.get("state").asString()))
                .as(key)
                .containsExactly(item.text());
        case "lost" ->
            assertThat(played.report().lost().amounts().get(key))
                .as(key)
                .isEqualByComparingTo(item.text());
        case "attempts" -> assertThat(terminations(played, key)).as(key).isEqualTo(item.labels());
        case "running" ->
            item.members()
                .forEach(
                    job ->
                        assertThat(running(played, job.key(), Durations.parse(key)))
                            .as("%s at %s", job.key(), key)
                            .isEqualTo(Long.parseLong(job.text())));
        case "waiting" ->
            item.members()
                .forEach(
                    job ->
                        assertThat(reason(played, job.key(), Durations.parse(key)))
                            .as("%s at %s", job.key(), key)
                            .isEqualTo(job.text()));
        default -> throw expectation.invalid("is not a kind of expectation");
      }
    }
  }

  private static Map<String, String> terminations(Played played, String job) {
    return played
        .all("attempt_ended", job)
        .collect(
            Collectors.groupingBy(
                event -> event.get("termination").asString(),
                Collectors.collectingAndThen(Collectors.counting(), String::valueOf)));
  }

  private static long running(Played played, String job, Duration at) {
    return upTo(played.all("attempt_started", job), at).count()
        - upTo(played.all("attempt_ended", job), at).count();
  }

  private static String reason(Played played, String job, Duration at) {
    return upTo(played.all("job_waiting", job), at).toList().getLast().get("reason").asString();
  }

  private static Stream<JsonNode> upTo(Stream<JsonNode> events, Duration at) {
    return events.filter(event -> Played.time(event).compareTo(at) <= 0);
  }
}
