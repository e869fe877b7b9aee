package dev.candor.simulator;

import dev.candor.model.text.Json;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A scenario played to its end, with its events as users read them. */
record Played(Report report, List<JsonNode> events) {
  static Played of(String scenario) {
    return of(ScenarioFile.parse(scenario));
  }

  static Played of(Scenario scenario) {
    StringWriter lines = new StringWriter();
    Report report = Simulation.run(scenario, new EventLines(lines));
    return new Played(report, lines.toString().lines().map(Json.MAPPER::readTree).toList());
  }

  Stream<JsonNode> all(String kind) {
    return events.stream().filter(event -> event.path("event").asString().equals(kind));
  }

  Stream<JsonNode> all(String kind, String job) {
    return all(kind).filter(event -> event.path("job").asString().equals(job));
  }

  static Duration time(JsonNode event) {
    return Duration.ofMillis(Math.round(event.get("at").asDouble() * 1_000));
  }
}
