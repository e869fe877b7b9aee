package dev.candor.importers.slurm;

import dev.candor.model.job.JobReader;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The indexes of {@code --array=1-9:2,20%4}, in ascending order. Task N has the Nth.
 *
 * @param mostAtOnce 0 for no limit
 */
record ArrayIndexes(List<Run> runs, int mostAtOnce) {
  private static final int HIGHEST = JobReader.MAX_TASKS - 1;
  private static final int MOST_RANGES = 1_000;
  private static final Pattern WHOLE = Pattern.compile("\\[?([^%\\]]*)]?(?:%(\\d{1,7}))?]?");
  private static final Pattern RANGE =
      Pattern.compile("(\\d{1,9})(?:-(\\d{1,9})(?::(\\d{1,9}))?)?");

  /** Indexes at even steps. */
  record Run(int first, int step, int count) {
    int last() {
      return first + step * (count - 1);
    }
  }

  /**
   * Reads the option's value.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  static ArrayIndexes parse(String text) {
    Matcher whole = WHOLE.matcher(text.strip());
    if (!whole.matches()) {
      throw unreadable(text);
    }
    String[] ranges = whole.group(1).split(",", -1);
    if (ranges.length > MOST_RANGES) {
      throw new IllegalArgumentException("more than the limit of " + MOST_RANGES + " ranges");
    }
    BitSet indexes = new BitSet();
    long total = 0;
    for (String each : ranges) {
      Run run = range(each.strip(), text);
      total += run.count();
      if (run.last() > HIGHEST || total > JobReader.MAX_TASKS) {
        throw new IllegalArgumentException("indexes go up to " + HIGHEST + ", each once");
      }
      IntStream.range(0, run.count()).forEach(i -> indexes.set(run.first() + i * run.step()));
    }
    return new ArrayIndexes(
        runs(indexes), whole.group(2) == null ? 0 : Integer.parseInt(whole.group(2)));
  }

  private static Run range(String range, String text) {
    Matcher parts = RANGE.matcher(range);
    if (!parts.matches()) {
      throw unreadable(text);
    }
    int first = Integer.parseInt(parts.group(1));
    int last = parts.group(2) == null ? first : Integer.parseInt(parts.group(2));
    int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
    if (last < first || step == 0) {
      throw unreadable(text);
    }
    return new Run(first, step, (last - first) / step + 1);
  }

  private static List<Run> runs(BitSet indexes) {
    List<Run> runs = new ArrayList<>();
    for (int first = indexes.nextSetBit(0);
        first >= 0;
        first = indexes.nextSetBit(runs.getLast().last() + 1)) {
      int step = Math.max(1, indexes.nextSetBit(first + 1) - first);
      int count = 1;
      while (indexes.nextSetBit(first + (count - 1) * step + 1) == first + count * step) {
        count++;
      }
      runs.add(new Run(first, step, count));
      if (runs.size() > MOST_RANGES) {
        throw new IllegalArgumentException(
            "the ranges interleave into more than the limit of " + MOST_RANGES);
      }
    }
    return runs;
  }

  private static IllegalArgumentException unreadable(String text) {
    return new IllegalArgumentException(
        Words.quote(text) + " is not a list of indexes like 0-15, 1,3,7 or 0-99:5%4");
  }

  int count() {
    return runs.stream().mapToInt(Run::count).sum();
  }

  /** Lines of shell that set the variable to this task's index. */
  List<String> assign(String variable) {
    List<String> lines = new ArrayList<>();
    int before = 0;
    for (Run run : runs) {
      lines.add(
          before == 0
              ? "%s=$((%s + %s * CANDOR_TASK))".formatted(variable, run.first(), run.step())
              : "[ \"$CANDOR_TASK\" -lt %s ] || %s=$((%s + %s * (CANDOR_TASK - %s)))"
                  .formatted(before, variable, run.first(), run.step(), before));
      before += run.count();
    }
    return lines;
  }
}
