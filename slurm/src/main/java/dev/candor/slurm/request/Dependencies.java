package dev.candor.slurm.request;

import dev.candor.importers.draft.Entries;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobId;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Words;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.cluster.GangElement;
import dev.candor.slurm.cluster.JobRef;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.command.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code --dependency}. */
final class Dependencies {
  private static final Map<String, Dependency.Condition> CONDITIONS =
      Map.of(
          "afterok", Dependency.Condition.SUCCESS,
          "afterany", Dependency.Condition.END,
          "afterburstbuffer", Dependency.Condition.END,
          "afternotok", Dependency.Condition.FAILURE,
          "after", Dependency.Condition.START,
          "aftercorr", Dependency.Condition.EACH);

  private static final Pattern DELAYED = Pattern.compile("(.+)\\+(\\d{1,6})");
  private static final int MOST_ELEMENTS = 10_000;

  private final Options.Given option;
  private final @Nullable Site site;
  private final boolean any;
  private final List<Dependency> all = new ArrayList<>();

  /** For aftercorr: the elements of each array of gangs, as ids by their indexes. */
  private final List<Map<Integer, String>> gangArrays = new ArrayList<>();

  /** The name is the job's own. */
  Dependencies(Options.Given option, @Nullable Site site, String name) {
    this.option = option;
    this.site = site;
    any = option.value().contains("?");
    if (any && option.value().contains(",")) {
      throw new Unavailable("Job dependency problem");
    }
    for (String item : Options.split(option.value().replace('?', ','))) {
      List<String> parts =
          List.of((item.matches("\\d+") ? "afterany:" + item : item).split(":", -1));
      Dependency.Condition condition = CONDITIONS.get(parts.getFirst().toLowerCase(Locale.ROOT));
      if (item.equalsIgnoreCase("singleton")) {
        singleton(name);
      } else if (condition == null || parts.size() == 1) {
        throw new Unavailable("Job dependency problem");
      } else {
        parts.subList(1, parts.size()).forEach(text -> add(condition, text));
      }
    }
  }

  private void singleton(String name) {
    if (site == null || any) {
      throw option.refused(
          any ? "singleton cannot be one of several choices" : "singleton needs a cluster");
    }
    site.liveJobsNamed(name).forEach(id -> all.add(Dependency.on(Dependency.Condition.END, id)));
  }

  private void add(Dependency.Condition condition, String text) {
    if (text.contains("$")) {
      throw option.error(Words.quote(text) + " is no job's id: #SBATCH lines expand no variables");
    }
    Matcher delayed = DELAYED.matcher(text);
    boolean hasDelay = delayed.matches() && condition == Dependency.Condition.START;
    String id = hasDelay ? delayed.group(1) : text;
    long seconds = hasDelay ? 60 * Long.parseLong(delayed.group(2)) : 0;
    JobRef ref =
        JobRef.parse(id)
            .filter(parsed -> parsed.step() == null)
            .or(() -> JobId.parse(id).map(_ -> new JobRef(id, null, null)))
            .orElseThrow(() -> new Unavailable("Job dependency problem"));
    if (any && condition == Dependency.Condition.EACH) {
      throw option.refused("aftercorr cannot be one of several choices");
    }
    List<FoundJob> found = JobId.parse(id).isPresent() ? List.of() : find(ref, id);
    if (condition == Dependency.Condition.EACH
        && found.stream().anyMatch(other -> GangElement.of(other.job()).isPresent())) {
      gangArrays.add(
          found.stream()
              .collect(
                  Collectors.toMap(
                      other -> GangElement.of(other.job()).orElseThrow().index(),
                      other -> other.job().id())));
      return;
    }
    List<Dependency> parts =
        found.isEmpty()
            ? on(condition, ref.id(), ref.tasks(), seconds)
            : found.stream()
                .flatMap(other -> on(condition, other.job().id(), other.tasks(), seconds).stream())
                .toList();
    if (found.size() > 1 && (any || condition == Dependency.Condition.FAILURE)) {
      throw option.refused(
          "with ? or afternotok, name the elements of an array that span nodes one by one");
    }
    all.addAll(parts);
  }

  /**
   * Only the cluster knows which ids are those of elements. A job that it lacks, it will refuse.
   */
  private List<FoundJob> find(JobRef ref, String written) {
    if (site == null || site.isFederation()) {
      return List.of();
    }
    List<FoundJob> found = site.find(ref);
    // The server would take the index for the number of a gang's member.
    if (found.isEmpty() && ref.tasks() != null) {
      throw new Unavailable("Job dependency problem: no array has an element " + written);
    }
    return found;
  }

  private List<Dependency> on(
      Dependency.Condition condition, String job, @Nullable TaskList tasks, long seconds) {
    if (tasks == null) {
      return List.of(new Dependency(condition, job, null, seconds == 0 ? null : (double) seconds));
    }
    if (seconds > 0 || condition == Dependency.Condition.EACH) {
      throw option.refused("aftercorr and a delay take a whole array, and no single element");
    }
    if (tasks.size() > MOST_ELEMENTS) {
      throw option.refused("name at most %s elements, or the whole array".formatted(MOST_ELEMENTS));
    }
    return tasks.numbers().mapToObj(task -> new Dependency(condition, job, task, null)).toList();
  }

  void addTo(Entries job) {
    if (!gangArrays.isEmpty()) {
      throw option.refused("only an array whose elements span nodes can follow one by aftercorr");
    }
    write(job, all);
  }

  /**
   * For the element at this index of an array of gangs, which also waits for the end of these jobs.
   */
  void addTo(Entries job, int index, List<String> before) {
    if (any && !before.isEmpty()) {
      throw option.refused("? cannot go with a limit on elements that span nodes");
    }
    Stream<Dependency> counterparts =
        gangArrays.stream()
            .map(
                ids ->
                    Dependency.on(
                        Dependency.Condition.SUCCESS,
                        Optional.ofNullable(ids.get(index))
                            .orElseThrow(
                                () ->
                                    new Unavailable(
                                        "Job dependency problem: the array of aftercorr has no element "
                                            + index))));
    write(
        job,
        Stream.of(
                all.stream()
                    .map(
                        other ->
                            other.condition() == Dependency.Condition.EACH
                                ? new Dependency(
                                    Dependency.Condition.SUCCESS, other.job(), index, null)
                                : other),
                counterparts,
                before.stream().map(id -> Dependency.on(Dependency.Condition.END, id)))
            .flatMap(part -> part)
            .toList());
  }

  private void write(Entries job, List<Dependency> dependencies) {
    Map<String, List<Object>> byKey = Dependency.asWritten(dependencies);
    byKey.forEach(job::put);
    if (byKey.containsKey("after_failure") || byKey.containsKey("after_start")) {
      job.put("cancel_releases", true);
    }
    if (any) {
      job.put("any_dependency", true);
    }
  }
}
