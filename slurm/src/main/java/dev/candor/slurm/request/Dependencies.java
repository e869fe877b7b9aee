package dev.candor.slurm.request;

import dev.candor.importers.draft.Entries;
import dev.candor.model.job.JobId;
import dev.candor.model.text.Words;
import dev.candor.slurm.command.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Reads {@code --dependency}. */
final class Dependencies {
  private static final Map<String, String> KEYS =
      Map.of(
          "afterok",
          "after",
          "afterany",
          "after_any",
          "afterburstbuffer",
          "after_any",
          "afternotok",
          "after_failure",
          "after",
          "after_start",
          "aftercorr",
          "after_each");

  private Dependencies() {}

  /** The supplier gives the user's live jobs of the same name. */
  static void addTo(Entries job, Options.Given option, Supplier<List<String>> namesakes) {
    if (option.value().contains("?")) {
      throw option.refused("a job waits for all of its dependencies, and not for any one");
    }
    Map<String, List<String>> byKey = new TreeMap<>();
    for (String item : Options.split(option.value())) {
      List<String> parts =
          List.of((item.matches("\\d+") ? "afterany:" + item : item).split(":", -1));
      String kind = parts.getFirst().toLowerCase(Locale.ROOT);
      String key = KEYS.get(kind);
      if (item.equalsIgnoreCase("singleton")) {
        byKey.computeIfAbsent("after_any", _ -> new ArrayList<>()).addAll(namesakes.get());
      } else if (key == null || parts.size() == 1) {
        throw new Unavailable("Job dependency problem");
      } else {
        parts
            .subList(1, parts.size())
            .forEach(id -> byKey.computeIfAbsent(key, _ -> new ArrayList<>()).add(id(id, option)));
      }
    }
    byKey.forEach(job::put);
    if (byKey.containsKey("after_failure") || byKey.containsKey("after_start")) {
      job.put("cancel_releases", true);
    }
  }

  private static String id(String text, Options.Given option) {
    if (text.matches("\\d+(_\\*)?") || JobId.parse(text).isPresent()) {
      return text.replace("_*", "");
    }
    if (text.contains("$")) {
      throw option.error(Words.quote(text) + " is no job's id: #SBATCH lines expand no variables");
    }
    if (text.matches("\\d+[_+].+")) {
      throw option.refused(
          "a job waits for whole jobs, with no delay; for elements, use aftercorr");
    }
    throw new Unavailable("Job dependency problem");
  }
}
