package dev.candor.store.rows;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.candor.model.job.Constraints;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.pod.Application;
import dev.candor.model.resource.Resources;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.ParseCache;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job asks for, as lines of JSON that are cut so that most of them recur in other jobs.
 *
 * <p>After the form's number comes a line for each of: the submitter, the dependencies, the spec,
 * and the spec as asked if there is one. A spec in turn is its terms, its {@code after}, the
 * variables that all its groups have, the number of its groups, and for each of them its terms,
 * command, resources and further variables. "=N" stands for a repeat of line N, counted from 0.
 *
 * <p>The first form has no number, no shared variables and no repeats.
 */
public final class Definitions {
  private static final String FORM = "2";
  private static final int SHORTEST_REPEAT = 16;

  record Definition(Submitter submitter, List<Long> after, JobSpec spec, @Nullable JobSpec asked) {}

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

  /** Its dependencies are here too, unless all are for the success of whole jobs. */
  private record Terms(
      @Nullable String queue,
      SortedMap<String, String> labels,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Application application,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Dependency> dependencies) {}

  /** One line holds both. */
  private record TermsLine(@JsonUnwrapped Terms terms, @JsonUnwrapped JobOptions options) {}

  private record GroupTerms(
      String name,
      int count,
      SortedMap<String, String> nodeSelector,
      @Nullable String workdir,
      @Nullable Duration timeLimit,
      int retries,
      @Nullable String image,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Constraints constraints) {}

  private final ParseCache parts;

  Definitions(ParseCache parts) {
    this.parts = parts;
  }

  public static String write(Job job) {
    List<Object> values = new ArrayList<>(List.of(job.submitter(), job.after()));
    addLines(job.spec(), values);
    JobSpec asked = job.asked();
    if (asked != null) {
      addLines(asked, values);
    }
    List<String> lines = new ArrayList<>(List.of(FORM));
    Map<String, Integer> firsts = new HashMap<>();
    for (Object value : values) {
      String line = Columns.json(value);
      Integer first =
          line.length() < SHORTEST_REPEAT ? null : firsts.putIfAbsent(line, lines.size());
      lines.add(first == null ? line : "=" + first);
    }
    return String.join("\n", lines);
  }

  private static void addLines(JobSpec spec, List<Object> lines) {
    boolean plain = spec.after().stream().allMatch(other -> other.equals(onSuccess(other.job())));
    lines.add(
        new TermsLine(
            new Terms(spec.queue(), spec.labels(), spec.application(), plain ? null : spec.after()),
            spec.options()));
    SortedMap<String, String> shared = new TreeMap<>(spec.groups().getFirst().env());
    spec.groups().forEach(group -> shared.entrySet().retainAll(group.env().entrySet()));
    Collections.addAll(
        lines,
        spec.after().stream().map(Dependency::job).toList(),
        new Environment(shared),
        spec.groups().size());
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
      SortedMap<String, String> own = new TreeMap<>(group.env());
      own.keySet().removeAll(shared.keySet());
      Collections.addAll(lines, group.command(), group.resources(), new Environment(own));
    }
  }

  /** Throws some {@link RuntimeException} if the text is damaged. */
  Definition read(String text, String name) {
    String[] all = text.split("\n", -1);
    boolean firstForm = !all[0].equals(FORM);
    Iterator<String> lines =
        Arrays.stream(all, firstForm ? 0 : 1, all.length)
            .map(line -> line.startsWith("=") ? all[Integer.parseInt(line.substring(1))] : line)
            .iterator();
    Submitter submitter = parts.read(lines.next(), Submitter.class);
    requireNonNull(submitter.user());
    return new Definition(
        submitter,
        parts.read(lines.next(), Ids.class).ids(),
        spec(lines, name, firstForm),
        lines.hasNext() ? spec(lines, name, firstForm) : null);
  }

  private JobSpec spec(Iterator<String> lines, String name, boolean firstForm) {
    String line = lines.next();
    Terms terms = parts.read(line, Terms.class);
    List<String> others = parts.read(lines.next(), Texts.class).texts();
    List<Dependency> after =
        Objects.requireNonNullElseGet(
            terms.dependencies(),
            () ->
                others.isEmpty()
                    ? List.of()
                    : others.stream().map(Definitions::onSuccess).toList());
    SortedMap<String, String> shared =
        firstForm
            ? Collections.emptySortedMap()
            : parts.read(lines.next(), Environment.class).env();
    GroupSpec[] groups = new GroupSpec[Integer.parseInt(lines.next())];
    Arrays.setAll(groups, _ -> group(lines, shared));
    if (terms.application() == null
        && (groups.length == 0 || Stream.of(groups).anyMatch(group -> group.count() < 1))) {
      throw new IllegalArgumentException("only an open job can be without tasks");
    }
    return new JobSpec(
        name,
        terms.queue(),
        List.of(groups),
        after,
        requireNonNull(terms.labels()),
        parts.read(line, JobOptions.class),
        terms.application());
  }

  private static Dependency onSuccess(String job) {
    return Dependency.on(Dependency.Condition.SUCCESS, job);
  }

  private GroupSpec group(Iterator<String> lines, SortedMap<String, String> shared) {
    GroupTerms terms = parts.read(lines.next(), GroupTerms.class);
    return new GroupSpec(
        terms.name(),
        parts.read(lines.next(), Texts.class).texts(),
        terms.count(),
        parts.read(lines.next(), Resources.class),
        requireNonNull(terms.nodeSelector()),
        joined(shared, parts.read(lines.next(), Environment.class).env()),
        terms.workdir(),
        terms.timeLimit(),
        terms.retries(),
        terms.image(),
        terms.constraints(),
        null);
  }

  private static SortedMap<String, String> joined(
      SortedMap<String, String> shared, SortedMap<String, String> own) {
    if (own.isEmpty() || shared.isEmpty()) {
      return own.isEmpty() ? shared : own;
    }
    SortedMap<String, String> all = new TreeMap<>(shared);
    all.putAll(own);
    return all;
  }
}
