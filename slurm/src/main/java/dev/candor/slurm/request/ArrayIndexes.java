package dev.candor.slurm.request;

import dev.candor.importers.draft.Entries;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Words;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The indexes of {@code --array=1-9:2,20%4}, which become the numbers of the tasks.
 *
 * @param mostAtOnce 0 for no limit
 */
record ArrayIndexes(TaskList tasks, int mostAtOnce) {
  private static final Pattern WHOLE = Pattern.compile("\\[?([^%\\]]*)]?(?:%(\\d{1,7}))?]?");

  /**
   * Reads the option's value.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  static ArrayIndexes parse(String text) {
    Matcher whole = WHOLE.matcher(text.strip());
    if (!whole.matches()) {
      throw new IllegalArgumentException(
          Words.quote(text) + " is not a list of indexes like 0-15, 1,3,7 or 0-99:5%4");
    }
    return new ArrayIndexes(
        TaskList.parse(whole.group(1)),
        whole.group(2) == null ? 0 : Integer.parseInt(whole.group(2)));
  }

  void addTo(Entries job) {
    job.put("indexes", tasks.toString()).put("count", tasks.size()).put("task_ids", true);
    if (mostAtOnce > 0) {
      job.put("max_parallel", mostAtOnce);
    }
  }
}
