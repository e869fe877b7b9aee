package dev.candor.model.job;

import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** One job, or a list under {@code jobs:} that is accepted whole or not at all. */
public final class JobFile {
  public static final int MAX_JOBS = 10_000;

  private final boolean list;
  private final List<Fields> fields;
  private final List<JobSpec> jobs;

  private JobFile(boolean list, List<Value> values, boolean functions) {
    this.list = list;
    this.fields = values.stream().map(value -> new Fields(value, JobReader.KEYS)).toList();
    Expansion.check(fields);
    this.jobs =
        fields.stream()
            .map(
                job ->
                    JobReader.read(
                        job, functions ? JobReader.Setting.FUNCTIONS : JobReader.Setting.PLAIN))
            .toList();
  }

  /**
   * Reads and checks all that does not depend on the cluster.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static JobFile parse(String text) {
    return parse(text, false);
  }

  /** The same, for a submitter whose shell may have exported functions. */
  public static JobFile parse(String text, boolean functions) {
    Value root = Document.parse(text);
    if (root instanceof Value.Sequence) {
      throw root.invalid("put a list of jobs under the key \"jobs\"");
    }
    if (root.members().stream().noneMatch(JobFile::isJobList)) {
      return new JobFile(false, List.of(root), functions);
    }
    Value jobs = new Fields(root, List.of("jobs")).require("jobs");
    if (jobs.items().isEmpty() || jobs.items().size() > MAX_JOBS) {
      throw jobs.invalid(
          "a file holds from 1 to %s jobs, not %s".formatted(MAX_JOBS, jobs.items().size()));
    }
    return new JobFile(true, jobs.items(), functions);
  }

  /** "job" counts too, so that the slip is answered with "jobs". */
  private static boolean isJobList(Value member) {
    return member.key().equalsIgnoreCase("jobs") || member.key().equalsIgnoreCase("job");
  }

  /** Whether the file has the {@code jobs:} form, even with one job. */
  public boolean isList() {
    return list;
  }

  public List<JobSpec> jobs() {
    return jobs;
  }

  /** The words in {@code after} that mean a job of this file. A lone job's name is not one. */
  public Set<String> names() {
    return jobs.size() == 1
        ? Set.of()
        : jobs.stream().map(JobSpec::name).collect(Collectors.toSet());
  }

  /** The line of a key of the job at this index, or of the job itself if the key is left out. */
  public int line(int job, String key) {
    return fields.get(job).place(key).line();
  }
}
