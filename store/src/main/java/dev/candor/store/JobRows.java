package dev.candor.store;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.pod.Application;
import dev.candor.model.pod.Constraints;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.PassedOver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Jobs into rows and back. What tends to differ between jobs is stored apart from what tends to
 * recur, so that {@link Parts} has little to parse.
 *
 * <p>A definition is a line of JSON for each of: the submitter, the dependencies, the spec, and the
 * spec as asked if there is one. A spec in turn is its terms, its {@code after}, the number of its
 * groups, and for each of them its terms, command, resources and environment.
 */
final class JobRows {
  static final String COLUMNS = "id, queue, submitted_at, name, definition";

  private record Definition(
      Submitter submitter, List<Long> after, JobSpec spec, @Nullable JobSpec asked) {}

  private record Ids(@JsonValue List<Long> ids) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Ids {
      ids = List.copyOf(ids);
    }
  }

  private record Texts(@JsonValue List<String> texts) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Texts {
      texts = List.copyOf(texts);
    }
  }

  private record Environment(SortedMap<String, String> env) {}

  private record Terms(
      @Nullable String queue,
      boolean gang,
      boolean service,
      int priority,
      @Nullable Integer maxParallel,
      Duration retryDelay,
      Duration grace,
      SortedMap<String, String> labels,
      OnDisconnect onDisconnect,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean scratch,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean cleanEnv,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String output,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Application application) {}

  private record GroupTerms(
      String name,
      int count,
      SortedMap<String, String> nodeSelector,
      @Nullable String workdir,
      @Nullable Duration timeLimit,
      int retries,
      @Nullable String image,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Constraints constraints) {}

  private record Rest(
      JobState state,
      @Nullable String heldBy,
      @Nullable String cancellation,
      @Nullable String failure,
      List<Integer> nextTasks,
      int succeeded,
      int failed,
      SortedMap<Termination, Long> terminations,
      @Nullable Long startedAt,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable List<PassedOver> passedOver) {}

  private final Parts parts;

  JobRows(Parts parts) {
    this.parts = parts;
  }

  static String definition(Job job) {
    List<Object> lines = new ArrayList<>(List.of(job.submitter(), job.after()));
    addLines(job.spec(), lines);
    JobSpec asked = job.asked();
    if (asked != null) {
      addLines(asked, lines);
    }
    return lines.stream().map(Columns::json).collect(Collectors.joining("\n"));
  }

  private static void addLines(JobSpec spec, List<Object> lines) {
    lines.add(
        new Terms(
            spec.queue(),
            spec.gang(),
            spec.service(),
            spec.priority(),
            spec.maxParallel(),
            spec.retryDelay(),
            spec.grace(),
            spec.labels(),
            spec.onDisconnect(),
            spec.scratch(),
            spec.cleanEnv(),
            spec.output(),
            spec.application()));
    Collections.addAll(lines, spec.after(), spec.groups().size());
    for (GroupSpec group : spec.groups()) {
      lines.add(
          new GroupTerms(
              group.name(),
              group.count(),
              group.nodeSelector(),
              group.workdir(),
              group.timeLimit(),
              group.retries(),
              group.image(),
              group.constraints()));
      Collections.addAll(lines, group.command(), group.resources(), new Environment(group.env()));
    }
  }

  /** All of it that has no column of its own. */
  static String rest(JobProgress of) {
    return Columns.json(
        new Rest(
            of.state(),
            of.heldBy(),
            of.cancellation(),
            of.failure(),
            of.nextTasks(),
            of.succeeded(),
            of.failed(),
            of.terminations(),
            of.startedAt(),
            of.passedOver()));
  }

  Job job(ResultSet row) throws SQLException {
    String name = parts.read(row.getString("name"), String.class);
    Definition definition =
        parts.get(row.getString("definition"), Definition.class, text -> definition(text, name));
    JobSpec asked = definition.asked();
    return new Job(
        row.getLong("id"),
        definition.submitter(),
        parts.name(row.getString("queue")),
        row.getLong("submitted_at"),
        named(definition.spec(), name),
        asked == null ? null : named(asked, name),
        definition.after());
  }

  JobProgress progress(ResultSet row) throws SQLException {
    Rest rest = parts.read(row.getString("progress"), Rest.class);
    return new JobProgress(
        row.getLong("job"),
        rest.state(),
        rest.heldBy(),
        rest.cancellation(),
        rest.failure(),
        rest.nextTasks(),
        rest.succeeded(),
        rest.failed(),
        rest.terminations(),
        rest.startedAt(),
        row.getLong("clock"),
        parts.read(row.getString("waited"), WaitTotals.class),
        row.getLong("waiting_since"),
        Columns.longIfSet(row, "ready_since"),
        Objects.requireNonNullElse(rest.passedOver(), List.of()));
  }

  private Definition definition(String text, String name) {
    Iterator<String> lines = Arrays.asList(text.split("\n", -1)).iterator();
    return new Definition(
        parts.read(lines.next(), Submitter.class),
        parts.read(lines.next(), Ids.class).ids(),
        spec(lines, name),
        lines.hasNext() ? spec(lines, name) : null);
  }

  private JobSpec spec(Iterator<String> lines, String name) {
    Terms terms = parts.read(lines.next(), Terms.class);
    List<String> after = parts.read(lines.next(), Texts.class).texts();
    GroupSpec[] groups = new GroupSpec[Integer.parseInt(lines.next())];
    Arrays.setAll(groups, _ -> group(lines));
    return new JobSpec(
        name,
        terms.queue(),
        List.of(groups),
        terms.gang(),
        terms.service(),
        terms.priority(),
        terms.maxParallel(),
        after,
        terms.retryDelay(),
        terms.grace(),
        terms.labels(),
        terms.onDisconnect(),
        terms.scratch(),
        terms.cleanEnv(),
        terms.output(),
        terms.application());
  }

  private GroupSpec group(Iterator<String> lines) {
    GroupTerms terms = parts.read(lines.next(), GroupTerms.class);
    return new GroupSpec(
        terms.name(),
        parts.read(lines.next(), Texts.class).texts(),
        terms.count(),
        parts.read(lines.next(), Resources.class),
        terms.nodeSelector(),
        parts.read(lines.next(), Environment.class).env(),
        terms.workdir(),
        terms.timeLimit(),
        terms.retries(),
        terms.image(),
        terms.constraints(),
        null);
  }

  private static JobSpec named(JobSpec spec, String name) {
    return spec.name().equals(name) ? spec : spec.withNameAndAfter(name, spec.after());
  }
}
