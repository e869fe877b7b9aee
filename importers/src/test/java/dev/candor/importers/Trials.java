package dev.candor.importers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.importers.draft.Translation;
import dev.candor.model.config.Config;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.document.Document;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.event.Event;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.simulator.Simulation;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Puts a translation to use. */
final class Trials {
  private Trials() {}

  static String fixture(String name) {
    return beside(name).orElseThrow();
  }

  static Optional<String> beside(String name) {
    try (InputStream text = Trials.class.getResourceAsStream("/" + name)) {
      return text == null ? Optional.empty() : Optional.of(Document.read(text, Document.MAX_BYTES));
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  /** Each as "LINE SETTING FATE". */
  static List<String> notes(Translation translation) {
    return translation.notes().stream()
        .map(note -> note.line() + " " + note.setting() + " " + note.fate())
        .toList();
  }

  static QueueConfig queue(Translation translation, String path) {
    return Config.parse(translation.yaml())
        .allQueues()
        .filter(queue -> queue.path().equals(path))
        .findFirst()
        .orElseThrow();
  }

  static JobSpec job(Translation translation) {
    return JobFile.parse(translation.yaml()).jobs().getFirst();
  }

  /** By job, how many tasks run ten minutes into a scenario of these nodes and endless jobs. */
  static Map<String, Integer> running(Translation config, String nodes, String... jobs) {
    String scenario =
        "{until: 10m, skip_refused: true, nodes: [%s], jobs: [{%s}]}"
            .formatted(nodes, String.join("}, {", jobs));
    return running(ScenarioFile.parse(scenario).withConfig(Config.parse(config.yaml())));
  }

  static Map<String, Integer> running(Scenario scenario) {
    Map<String, Integer> running = new TreeMap<>();
    Simulation.run(
        scenario,
        events -> {
          for (Event event : events) {
            if (event instanceof Event.AttemptStarted started) {
              running.merge(started.job().spec().name(), 1, Integer::sum);
            } else if (event instanceof Event.AttemptEnded ended) {
              running.merge(ended.job().spec().name(), -1, Integer::sum);
            }
          }
        });
    return running;
  }

  /** Runs one task of job 41 with the variables that an agent gives, and says what it wrote. */
  static String run(Translation translation, int task, int attempt, Path folder) throws Exception {
    GroupSpec group = job(translation).group(task);
    ProcessBuilder builder =
        new ProcessBuilder(group.command()).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().putAll(group.env());
    builder
        .environment()
        .putAll(
            Map.of(
                "CANDOR_JOB",
                "41",
                "CANDOR_TASK",
                "" + task,
                "CANDOR_ATTEMPT",
                "" + attempt,
                "CANDOR_RESTARTS",
                "" + (attempt - 1),
                "CANDOR_NODE",
                "n1.example.org",
                "USER",
                "ann",
                "CANDOR_SCRATCH",
                folder.resolve("scratch").toString()));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return output + (process.waitFor() == 0 ? "" : "exit " + process.exitValue());
  }

  static void assertRefused(Supplier<?> reading, String cause) {
    assertThatThrownBy(reading::get)
        .isInstanceOfSatisfying(
            InvalidInput.class, fault -> assertThat(fault.in("file")).contains(cause));
  }
}
