package dev.candor.web.jobs;

import dev.candor.model.api.AttemptView;
import dev.candor.model.history.TasksView;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Words;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Text;
import java.util.Objects;
import java.util.regex.Pattern;

/** The words for what went wrong with a job's tasks. */
public final class Failures {
  public static final int MOST_GROUPS = 8;
  public static final int MOST_NAMED = 12;

  /** A longer list of tasks would not fit in an address. */
  private static final int LONGEST_LIST = 2_000;

  private static final Pattern TERMINAL_CODE = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]");

  private Failures() {}

  /** Others of the group may have another message, so it says whose this is. */
  public static String message(TasksView.Failure failure) {
    AttemptView example = failure.example();
    String message = example.message();
    if (message == null) {
      return Badge.of(example.termination()).words();
    }
    return Text.clip(message, 500)
        + (failure.tasks().size() == 1 ? "" : " (task " + example.task() + ", the first to fail)");
  }

  /** "n1, n2 and 3 more nodes". */
  public static String nodes(TasksView.Failure failure) {
    int more = failure.nodeCount() - failure.nodes().size();
    return Words.list(failure.nodes()) + (more == 0 ? "" : " and " + Text.count(more, "more node"));
  }

  public static boolean canBeNamed(TaskList tasks) {
    return tasks.toString().length() <= LONGEST_LIST;
  }

  public static String lastWords(AttemptView attempt) {
    return TERMINAL_CODE.matcher(Objects.toString(attempt.stderrTail(), "")).replaceAll("");
  }
}
