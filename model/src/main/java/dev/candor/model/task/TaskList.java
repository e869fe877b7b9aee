package dev.candor.model.task;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.candor.model.document.Value;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Task numbers in ascending order, written like {@code 3,5-7} or {@code 0-100:5}. It is kept as
 * runs, so a million tasks in a row cost no more than one.
 */
public final class TaskList {
  public static final int HIGHEST = 9_999_999;
  public static final TaskList NONE = new TaskList(List.of());

  private static final Pattern RUN =
      Pattern.compile("(\\d{1,9})(?: *- *(\\d{1,9})(?: *: *(\\d{1,9}))?)?");

  /** Runs with steps that reach into each other are spelt out, up to so many tasks. */
  private static final int MOST_INTERLEAVED = 10_000;

  /** Every {@code step}th number from {@code first}, of which {@code last} is one. */
  public record Run(int first, int last, int step) {
    public Run(int first, int last) {
      this(first, last, 1);
    }

    int size() {
      return (last - first) / step + 1;
    }

    IntStream numbers() {
      return IntStream.range(0, size()).map(index -> first + index * step);
    }

    @Override
    public String toString() {
      return first + (first == last ? "" : "-" + last) + (step == 1 ? "" : ":" + step);
    }
  }

  private final List<Run> runs;
  private final int[] firsts;

  /** How many tasks come before each run, and last how many there are. */
  private final int[] positions;

  private TaskList(List<Run> runs) {
    this.runs = List.copyOf(runs);
    firsts = new int[runs.size()];
    positions = new int[runs.size() + 1];
    for (int i = 0; i < runs.size(); i++) {
      firsts[i] = runs.get(i).first();
      positions[i + 1] = positions[i] + runs.get(i).size();
    }
  }

  /** From 0. */
  public static TaskList ofCount(int count) {
    return count == 0 ? NONE : new TaskList(List.of(new Run(0, count - 1)));
  }

  /** From numbers in ascending order. */
  public static TaskList of(IntStream numbers) {
    List<Run> joined = new ArrayList<>();
    numbers.forEachOrdered(number -> append(joined, new Run(number, number)));
    return new TaskList(joined);
  }

  /** From runs in any order. They may overlap, unless they have steps. */
  public static TaskList ofRuns(Collection<Run> runs) {
    List<Run> joined = new ArrayList<>();
    for (Run run : runs.stream().sorted(Comparator.comparingInt(Run::first)).toList()) {
      if (!append(joined, run)) {
        return interleaved(runs);
      }
    }
    return new TaskList(joined);
  }

  private static boolean append(List<Run> runs, Run next) {
    Run last = runs.isEmpty() ? null : runs.getLast();
    if (last != null && last.step() == 1 && next.step() == 1 && next.first() <= last.last() + 1) {
      runs.set(runs.size() - 1, new Run(last.first(), Math.max(last.last(), next.last())));
      return true;
    }
    return (last == null || next.first() > last.last()) && runs.add(next);
  }

  private static TaskList interleaved(Collection<Run> runs) {
    if (runs.stream().mapToLong(Run::size).sum() > MOST_INTERLEAVED) {
      throw new IllegalArgumentException(
          "ranges with steps may overlap others only in a list of up to %s tasks"
              .formatted(MOST_INTERLEAVED));
    }
    return of(runs.stream().flatMapToInt(Run::numbers).sorted());
  }

  /**
   * Reads a list of at least one task.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static TaskList parse(String text) {
    return ofRuns(Arrays.stream(text.split(",", -1)).map(TaskList::run).toList());
  }

  /** The same from a file, where it may also be a list of such texts. */
  public static TaskList read(Value value) {
    String text = value.items().stream().map(Value::text).collect(Collectors.joining(","));
    return new Value.Scalar(value.key(), value.line(), text).as(TaskList::parse);
  }

  /** The same with no steps, for choosing among a job's tasks. */
  public static TaskList parseRanges(String text) {
    if (text.contains(":")) {
      throw new IllegalArgumentException("a range takes no step here; write it like 3,5-7");
    }
    return parse(text);
  }

  private static Run run(String text) {
    Matcher parts = RUN.matcher(text.strip());
    if (parts.matches()) {
      int first = Integer.parseInt(parts.group(1));
      int last = parts.group(2) == null ? first : Integer.parseInt(parts.group(2));
      int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
      if (last > HIGHEST) {
        throw new IllegalArgumentException(
            "%s is above the highest number of a task, %s".formatted(last, HIGHEST));
      }
      if (first <= last && step > 0) {
        last -= (last - first) % step;
        return new Run(first, last, first == last ? 1 : step);
      }
    }
    throw new IllegalArgumentException(
        Words.quote(text.strip())
            + " is neither a task's number nor a rising range; write a list like 3,5-7");
  }

  public List<Run> runs() {
    return runs;
  }

  public int size() {
    return positions[runs.size()];
  }

  public boolean isEmpty() {
    return runs.isEmpty();
  }

  public IntStream numbers() {
    return runs.stream().flatMapToInt(Run::numbers);
  }

  /** The number at this position, from 0. */
  public int get(int position) {
    int index = floor(positions, position);
    return runs.get(index).first() + (position - positions[index]) * runs.get(index).step();
  }

  /** How many are below this number, which for a member is its position. */
  public int countBelow(int number) {
    int index = floor(firsts, number);
    if (index < 0) {
      return 0;
    }
    Run run = runs.get(index);
    return positions[index] + Math.min(run.size(), Math.ceilDiv(number - run.first(), run.step()));
  }

  public boolean contains(int number) {
    return number >= 0 && number <= HIGHEST && countBelow(number + 1) > countBelow(number);
  }

  /** The first of the others that is not here. */
  public OptionalInt firstLacking(TaskList others) {
    for (Run other : others.runs) {
      for (long task = other.first(); task <= other.last(); ) {
        if (!contains((int) task)) {
          return OptionalInt.of((int) task);
        }
        // If the steps agree, the rest of this run need no look.
        Run own = runs.get(floor(firsts, (int) task));
        long covered = other.step() % own.step() == 0 ? (own.last() - task) / other.step() : 0;
        task += (covered + 1) * other.step();
      }
    }
    return OptionalInt.empty();
  }

  public TaskList filter(IntPredicate wanted) {
    return of(numbers().filter(wanted));
  }

  /** Those that are not among the others. Without steps, its cost is that of the runs alone. */
  public TaskList without(TaskList others) {
    if (Stream.concat(runs.stream(), others.runs.stream()).anyMatch(run -> run.step() > 1)) {
      return filter(task -> !others.contains(task));
    }
    List<Run> left = new ArrayList<>();
    for (Run run : runs) {
      int from = run.first();
      for (int at = Math.max(0, floor(others.firsts, from));
          at < others.runs.size() && others.firsts[at] <= run.last();
          at++) {
        if (others.firsts[at] > from) {
          left.add(new Run(from, others.firsts[at] - 1));
        }
        from = Math.max(from, others.runs.get(at).last() + 1);
      }
      if (from <= run.last()) {
        left.add(new Run(from, run.last()));
      }
    }
    return new TaskList(left);
  }

  private static int floor(int[] ascending, int value) {
    int found = Arrays.binarySearch(ascending, value);
    return found >= 0 ? found : -found - 2;
  }

  /** "task 3" or "tasks 3,5-7", with the tail of a long list left out. */
  public String words() {
    int shown = Math.min(runs.size(), 8);
    return (size() == 1 ? "task " : "tasks ")
        + new TaskList(runs.subList(0, shown))
        + (shown == runs.size() ? "" : " and " + (size() - positions[shown]) + " more");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TaskList that && runs.equals(that.runs);
  }

  @Override
  public int hashCode() {
    return runs.hashCode();
  }

  @JsonValue
  @Override
  public String toString() {
    return runs.stream().map(Run::toString).collect(Collectors.joining(","));
  }
}
