package dev.candor.web.jobs;

import dev.candor.model.history.TasksView;
import dev.candor.model.job.JobState;
import dev.candor.model.task.TaskList;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Text;
import dev.candor.web.words.Tone;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job's tasks as cells. In a large job, each cell stands for several in a row. */
public record TaskMap(List<Cell> cells, int tasksPerCell) {
  private static final int MOST_SINGLE = 1_000;
  private static final int SHARED_CELLS = 200;

  /** A cell of several tasks shows the first of these that any of them is in. */
  private static final List<JobState> URGENCY =
      List.of(
          JobState.FAILED,
          JobState.RUNNING,
          JobState.WAITING,
          JobState.CANCELLED,
          JobState.SUCCEEDED);

  /**
   * One cell.
   *
   * @param task the first one that gives it its tone, if that one has run
   */
  public record Cell(Tone tone, String words, @Nullable Integer task) {}

  static TaskMap of(TaskList all, TasksView tasks) {
    int each = all.size() <= MOST_SINGLE ? 1 : Math.ceilDiv(all.size(), SHARED_CELLS);
    return new TaskMap(
        IntStream.iterate(0, from -> from < all.size(), from -> from + each)
            .mapToObj(
                from -> cell(all.get(from), all.get(Math.min(all.size(), from + each) - 1), tasks))
            .flatMap(Optional::stream)
            .toList(),
        each);
  }

  private static Optional<Cell> cell(int first, int last, TasksView tasks) {
    Map<JobState, Integer> counts = new LinkedHashMap<>();
    URGENCY.forEach(
        state ->
            counts.put(
                state, tasks.in(state).countBelow(last + 1) - tasks.in(state).countBelow(first)));
    counts.values().removeIf(count -> count == 0);
    return counts.keySet().stream()
        .findFirst()
        .map(
            leading -> {
              int task = tasks.in(leading).get(tasks.in(leading).countBelow(first));
              boolean stopping =
                  tasks.stopping().values().stream().anyMatch(some -> some.contains(task));
              TaskList started = tasks.started();
              return new Cell(
                  stopping && first == last ? Tone.MOVED : Badge.of(leading).tone(),
                  first == last
                      ? "task " + first + ": " + (stopping ? "stopping" : leading.code())
                      : counts.entrySet().stream()
                          .map(state -> Text.number(state.getValue()) + " " + state.getKey().code())
                          .collect(
                              Collectors.joining(", ", "tasks " + first + "-" + last + ": ", "")),
                  started != null && started.contains(task) ? task : null);
            });
  }
}
