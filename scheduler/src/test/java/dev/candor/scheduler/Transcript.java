package dev.candor.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.model.event.Event;
import dev.candor.model.job.JobNaming;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that a seeded run decided and said, as lines of JSON. With {@code -Dtranscripts=FOLDER} each
 * run leaves one there, so that a change which should decide nothing differently can prove it.
 */
final class Transcript {
  private static final String FOLDER = System.getProperty("transcripts");

  private final StringBuilder lines = new StringBuilder();

  void step(Rig rig, List<Event> events) {
    if (FOLDER == null) {
      return;
    }
    Inspector inspector = rig.inspect();
    for (Event event : events) {
      add(event.getClass().getSimpleName(), withoutDefinitions(event));
      if (event instanceof Event.AttemptStarted started) {
        inspector.launch(started.attempt().id()).ifPresent(launch -> add("Launch", launch));
      }
    }
    for (long job : rig.tables.jobs.keySet()) {
      add(
          "Why",
          List.of(
              inspector.why(job, JobNaming.LOCAL).orElseThrow(),
              inspector.status(job).orElseThrow().tasks()));
    }
    add("NextPass", rig.scheduler.nextPass().orElse(-1));
  }

  private static JsonNode withoutDefinitions(Event event) {
    JsonNode tree = Json.MAPPER.valueToTree(event);
    tree.findParents("spec").forEach(job -> ((ObjectNode) job).remove(List.of("spec", "asked")));
    return tree;
  }

  private void add(String kind, Object value) {
    lines.append(kind).append(' ').append(Json.MAPPER.writeValueAsString(value)).append('\n');
  }

  void save(String name) throws IOException {
    if (FOLDER != null) {
      Path file = Files.createDirectories(Path.of(FOLDER)).resolve(name + ".gz");
      try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
        out.write(lines.toString().getBytes(UTF_8));
      }
    }
  }
}
