package dev.candor.web.jobs;

import dev.candor.model.attempt.Termination;
import dev.candor.model.history.TasksView;
import dev.candor.model.task.TaskList;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Text;
import dev.candor.web.words.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job's tasks as cells. In a large job, each cell stands for several in a row. */
public record TaskMap(List<Cell> cells, int tasksPerCell) {
  private static final int MOST_CELLS = 1_000;

  /** A cell of several tasks has the first of these that any of them has. */
  private static final List<Tone> URGENCY =
      List.of(Tone.BAD, Tone.MOVED, Tone.BUSY, Tone.WAIT, Tone.QUIET, Tone.GOOD);

  /**
   * One cell.
   *
   * @param task the first one that gives it its tone, if that one has run
   */
  public record Cell(Tone tone, String words, @Nullable Integer task) {}

  private record State(String words, Tone tone, boolean hasRun, TaskList tasks) {
    int count(int first, int last) {
      return tasks.countBelow(last + 1) - tasks.countBelow(first);
    }
  }

  static TaskMap of(TaskList all, TasksView tasks) {
    List<State> states = states(all, tasks);
    int each = Math.max(1, Math.ceilDiv(all.size(), MOST_CELLS));
    return new TaskMap(
        IntStream.iterate(0, from -> from < all.size(), from -> from + each)
            .mapToObj(
                from -> cell(all.get(from), all.get(Math.min(all.size(), from + each) - 1), states))
            .toList(),
        each);
  }

  /** The most urgent first. Every task is in exactly one. */
  private static List<State> states(TaskList all, TasksView tasks) {
    List<State> states = new ArrayList<>();
    for (Map.Entry<Termination, TaskList> ended : tasks.ended().entrySet()) {
      Badge end = Badge.of(ended.getKey());
      states.add(
          new State(
              end.code(),
              ended.getKey().isFailure() ? Tone.BAD : end.tone(),
              true,
              ended.getValue()));
    }
    TaskList running = tasks.running();
    if (running != null) {
      states.add(new State("running", Tone.BUSY, true, running));
    }
    TaskList waiting = tasks.waiting();
    if (waiting != null) {
      states.add(new State("waiting", Tone.WAIT, false, waiting));
    }
    List<State> known = List.copyOf(states);
    states.add(new State("not run", Tone.QUIET, false, all.filter(task -> !anyHas(known, task))));
    states.sort(Comparator.comparingInt(state -> URGENCY.indexOf(state.tone())));
    return states;
  }

  /** A loop, since it runs for each of millions of tasks. */
  private static boolean anyHas(List<State> states, int task) {
    for (State state : states) {
      if (state.tasks().contains(task)) {
        return true;
      }
    }
    return false;
  }

  private static Cell cell(int first, int last, List<State> states) {
    List<State> present = states.stream().filter(state -> state.count(first, last) > 0).toList();
    State leading = present.getFirst();
    return new Cell(
        leading.tone(),
        first == last
            ? "task " + first + ": " + leading.words()
            : present.stream()
                .map(state -> Text.number(state.count(first, last)) + " " + state.words())
                .collect(Collectors.joining(", ", "tasks " + first + "-" + last + ": ", "")),
        leading.hasRun() ? leading.tasks().get(leading.tasks().countBelow(first)) : null);
  }
}
