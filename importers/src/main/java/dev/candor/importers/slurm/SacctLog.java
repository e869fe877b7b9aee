package dev.candor.importers.slurm;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What {@code sacct --parsable2} prints, with its columns in any order.
 *
 * @param jobs in the order in which they became ready
 * @param skipped jobs that never ran; steps are not counted
 */
public record SacctLog(List<PastSlurmJob> jobs, int skipped) {
  private static final String COMMAND =
      "sacct --allusers --allocations --parsable2 --starttime=now-30days --format=JobID,User,Account,Partition,Submit,Eligible,Start,Elapsed,Timelimit,NNodes,AllocTRES,State";

  /** No line of a scenario starts like a row, or like headings in another form than ours. */
  private static final Pattern START =
      Pattern.compile("\\s*+(?:\\w[\\w .+%\\[\\]-]*+\\||[^#:\\n]*\\bJobID)");

  /** Each column that must be there, with those that can stand in for it. */
  private static final List<List<String>> NEEDED =
      List.of(
          List.of("JobID", "JobIDRaw"),
          List.of("Submit", "Eligible"),
          List.of("Start"),
          List.of("Elapsed", "ElapsedRaw", "End"),
          List.of("AllocTRES", "AllocCPUS", "NCPUS", "ReqTRES", "ReqCPUS"));

  public static boolean isOne(String text) {
    return START.matcher(text).lookingAt();
  }

  /**
   * Reads the text.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static SacctLog parse(String text) {
    List<String> headings = List.of();
    List<PastSlurmJob> jobs = new ArrayList<>();
    int skipped = 0;
    int number = 0;
    for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
      number++;
      List<String> cells = Arrays.stream(lines.next().split("\\|", -1)).map(String::strip).toList();
      if (cells.stream().allMatch(String::isEmpty)) {
        continue;
      }
      // The output of several calls, one after the other, repeats the headings.
      if (headings.isEmpty() || isHeadings(cells, headings.getFirst())) {
        headings = headings(number, cells);
        continue;
      }
      SacctRow row = SacctRow.of(number, headings, cells);
      if (!row.isStep()) {
        Optional<PastSlurmJob> job = row.job();
        job.ifPresent(jobs::add);
        skipped += job.isEmpty() ? 1 : 0;
      }
    }
    if (jobs.isEmpty()) {
      throw new InvalidInput(0, "it holds no job that ran");
    }
    // A job that spans two calls is printed by both, the second time with its end.
    Map<String, PastSlurmJob> runs = new LinkedHashMap<>();
    jobs.forEach(job -> runs.put(job.id() + " " + job.started(), job));
    return new SacctLog(
        runs.values().stream().sorted(Comparator.comparingLong(PastSlurmJob::ready)).toList(),
        skipped);
  }

  /** The first cell alone could be a user who is called "user". */
  private static boolean isHeadings(List<String> cells, String first) {
    return cells.getFirst().equalsIgnoreCase(first)
        && cells.stream().anyMatch(cell -> cell.matches("(?i)JobID(Raw)?"));
  }

  private static List<String> headings(int line, List<String> cells) {
    List<String> headings = cells.stream().map(cell -> cell.toLowerCase(Locale.ROOT)).toList();
    List<String> missing =
        NEEDED.stream()
            .filter(
                any ->
                    any.stream()
                        .noneMatch(name -> headings.contains(name.toLowerCase(Locale.ROOT))))
            .map(List::getFirst)
            .toList();
    if (!missing.isEmpty()) {
      String cause =
          cells.size() == 1
              ? "there is no | between the headings"
              : "no column is headed " + Words.list(missing);
      throw new InvalidInput(line, cause + "; make the file with: " + COMMAND);
    }
    return headings;
  }

  /** The most of each resource that was held at one moment. */
  public Resources peak() {
    SortedMap<Long, Map<String, Long>> changes = new TreeMap<>();
    for (PastSlurmJob job : jobs) {
      job.resources()
          .forEach(
              (name, amount) -> {
                changes
                    .computeIfAbsent(job.started(), _ -> new HashMap<>())
                    .merge(name, amount, Long::sum);
                changes
                    .computeIfAbsent(job.started() + job.ran(), _ -> new HashMap<>())
                    .merge(name, -amount, Long::sum);
              });
    }
    Map<String, Long> held = new HashMap<>();
    Map<String, Long> peak = new HashMap<>();
    changes
        .values()
        .forEach(
            moment ->
                moment.forEach(
                    (name, change) ->
                        peak.merge(name, held.merge(name, change, Long::sum), Math::max)));
    return Resources.of(peak);
  }
}
