package dev.candor.cli.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.program.Program;
import dev.candor.model.text.Json;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The files of deploy/monitoring, against the metrics of a real server and router. */
class MonitoringTest extends Federated {
  private static final Path FILES = Path.of("../deploy/monitoring").toAbsolutePath();
  private static final Pattern SELECTOR = Pattern.compile("(candor_\\w+)(?:\\{([^}]*)})?");
  private static final Pattern MATCHER = Pattern.compile("(\\w+)[=!]~?\"([^\"]*)\"");
  private static final Pattern GROUPING = Pattern.compile("by \\(([^)]*)\\)");

  /** Prometheus adds these to every series. */
  private static final List<String> TARGET_LABELS = List.of("job", "instance");

  private static List<String> scrapes;

  @BeforeAll
  static void scrapeAfterAPreemption() {
    candor("submit --cluster east --cpu 2 -- sleep 600");
    candor("wait " + candor("submit --cluster east --cpu 2 --priority 1 -- true"));
    scrapes = Stream.of(east.http(null), one).map(http -> http.get("/metrics").text()).toList();
  }

  @Test
  void promtoolFindsNoFaultInTheMetrics() throws Exception {
    for (String scrape : scrapes) {
      assertThat(scrape).contains("candor_store_call_seconds_bucket");
      promtool(scrape, "check", "metrics");
    }
  }

  @Test
  void eachAlertFiresForItsTroubleAndNoneOnAHealthyCluster() throws Exception {
    promtool("", "check", "config", "--syntax-only", "prometheus.yml");
    promtool("", "check", "rules", "--lint-fatal", "alerts.yml");
    promtool("", "test", "rules", "alerts-test.yml");
    assertThat(found("alertname=\"(\\w+)", read("alerts-test.yml")))
        .hasSameElementsAs(found("alert: (\\w+)", read("alerts.yml")));
  }

  @Test
  void theDashboardsQueriesAreValid() throws Exception {
    List<Map<String, String>> rules = new ArrayList<>();
    for (JsonNode query : dashboard().findValues("expr")) {
      String expression = query.asString().replaceAll("\\$__\\w+", "5m");
      rules.add(Map.of("record", "query:" + rules.size(), "expr", expression));
    }
    Path file = folder.resolve("queries.json");
    Json.MAPPER.writeValue(file, Map.of("groups", List.of(Map.of("name", "all", "rules", rules))));
    assertThat(promtool("", "check", "rules", file.toString())).doesNotContain(" 0 rules");
  }

  @Test
  void everyMetricLabelAndValueThatTheyNameExists() throws IOException {
    List<String> queries = new ArrayList<>(List.of(read("alerts.yml").split("- alert:", -1)));
    queries.addAll(dashboard().findValuesAsString("expr"));
    queries.addAll(dashboard().findValuesAsString("query"));
    queries.removeIf(query -> !query.contains("candor_"));
    assertThat(queries).hasSizeGreaterThan(30).allSatisfy(MonitoringTest::checkNames);
  }

  private static void checkNames(String query) {
    for (MatchResult selector : SELECTOR.matcher(query).results().toList()) {
      List<String> wanted = new ArrayList<>();
      for (MatchResult grouping : GROUPING.matcher(query).results().toList()) {
        Stream.of(grouping.group(1).split(", ", -1)).forEach(label -> wanted.add(label + "=\""));
      }
      for (MatchResult label : MATCHER.matcher("" + selector.group(2)).results().toList()) {
        for (String value : label.group(2).split("\\|", -1)) {
          wanted.add(label.group(1) + "=\"" + (value.startsWith("$") ? "" : value + '"'));
        }
      }
      wanted.removeIf(part -> TARGET_LABELS.contains(part.split("=", 2)[0]));
      List<String> series =
          found("(?m)^(" + selector.group(1) + "[{ ].*)", String.join("", scrapes));
      assertThat(series).as(selector.group(1)).isNotEmpty();
      for (String part : wanted) {
        assertThat(series).as(part).anyMatch(line -> line.contains(part));
      }
    }
  }

  private static List<String> found(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static JsonNode dashboard() throws IOException {
    return Json.MAPPER.readTree(read("dashboard.json"));
  }

  private static String read(String name) throws IOException {
    return Files.readString(FILES.resolve(name));
  }

  private static String promtool(String stdin, String... arguments) throws Exception {
    Needs.that(
        Program.find("promtool", System.getenv()).isPresent(), "promtool, of Debian's prometheus");
    ProcessBuilder command = new ProcessBuilder("promtool").directory(FILES.toFile());
    Collections.addAll(command.command(), arguments);
    Process process =
        command
            .redirectInput(Files.writeString(folder.resolve("stdin"), stdin).toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
