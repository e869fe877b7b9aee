package dev.candor.store;

import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.state.JobProgress;
import dev.candor.model.text.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Jobs into rows and back. The jobs that one instance reads share whatever is equal among them,
 * which is most of a large backlog, and each text that repeats is parsed once.
 */
final class JobRows {
  static final String COLUMNS = "id, queue, submitted_at, name, definition";

  /** Where jobs have little in common, remembering them all would cost more than it saves. */
  private static final int MOST_PARTS = 500_000;

  private static final long MOST_CHARACTERS = 64L << 20;

  private record Definition(
      Submitter submitter, JobSpec spec, @Nullable JobSpec asked, List<Long> after) {}

  private final Map<String, Definition> definitions = new HashMap<>();
  private final Map<Object, Object> parts = new HashMap<>();
  private long characters;

  static String definition(Job job) {
    JobSpec asked = job.asked();
    return Columns.json(
        new Definition(
            job.submitter(),
            named(job.spec(), ""),
            asked == null ? null : named(asked, ""),
            job.after()));
  }

  Job job(ResultSet row) throws SQLException {
    String name = Columns.read(row, "name", String.class);
    Definition definition = definition(row.getString("definition"), name);
    JobSpec asked = definition.asked();
    return new Job(
        row.getLong("id"),
        definition.submitter(),
        share(row.getString("queue")),
        row.getLong("submitted_at"),
        named(definition.spec(), name),
        asked == null ? null : named(asked, name),
        definition.after());
  }

  JobProgress progress(ResultSet row) throws SQLException {
    JobProgress read = Columns.read(row, "progress", JobProgress.class);
    return new JobProgress(
        read.job(),
        read.state(),
        read.heldBy(),
        read.cancellation(),
        read.failure(),
        share(read.nextTasks()),
        read.succeeded(),
        read.failed(),
        share(read.terminations()),
        read.startedAt(),
        read.clock(),
        read.waited().equals(WaitTotals.NONE) ? WaitTotals.NONE : read.waited(),
        read.waitingSince(),
        read.readySince());
  }

  private Definition definition(String text, String name) {
    Definition known = definitions.get(text);
    if (known == null) {
      characters += text.length();
      if (characters > MOST_CHARACTERS) {
        definitions.clear();
        characters = 0;
      }
      Definition read = Json.MAPPER.readValue(text, Definition.class);
      JobSpec asked = read.asked();
      known =
          new Definition(
              share(read.submitter()),
              shareParts(read.spec(), name),
              asked == null ? null : shareParts(asked, name),
              List.copyOf(read.after()));
      definitions.put(text, known);
    }
    return known;
  }

  private JobSpec shareParts(JobSpec spec, String name) {
    return new JobSpec(
        share(name),
        spec.queue() == null ? null : share(spec.queue()),
        spec.groups().stream().map(this::shareParts).toList(),
        spec.gang(),
        spec.service(),
        spec.priority(),
        spec.maxParallel(),
        List.copyOf(spec.after()),
        share(spec.retryDelay()),
        share(spec.grace()),
        share(spec.labels()),
        spec.onDisconnect());
  }

  private GroupSpec shareParts(GroupSpec group) {
    return new GroupSpec(
        share(group.name()),
        group.command().stream().map(this::share).toList(),
        group.count(),
        share(group.resources()),
        share(group.nodeSelector()),
        share(group.env()),
        group.workdir() == null ? null : share(group.workdir()),
        group.timeLimit() == null ? null : share(group.timeLimit()),
        group.retries(),
        group.image() == null ? null : share(group.image()));
  }

  @SuppressWarnings("unchecked") // What is equal to one of these values can stand for it.
  private <T> T share(T value) {
    if (parts.size() > MOST_PARTS) {
      parts.clear();
    }
    return (T) parts.computeIfAbsent(value, first -> first);
  }

  private static JobSpec named(JobSpec spec, String name) {
    return spec.name().equals(name) ? spec : spec.withNameAndAfter(name, spec.after());
  }
}
