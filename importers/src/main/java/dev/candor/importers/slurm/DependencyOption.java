package dev.candor.importers.slurm;

import dev.candor.importers.source.Setting;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads --dependency. Every kind but afterok is refused. */
final class DependencyOption {
  private static final Pattern JOB =
      Pattern.compile("((?:[a-z][a-z0-9_-]*-)?\\d{1,18})(_(?:\\d+|\\*))?(\\+\\d+)?");

  private DependencyOption() {}

  static List<String> jobs(Setting option) {
    if (option.text().isEmpty()) {
      return List.of();
    }
    if (option.text().contains("?")) {
      throw option.invalid("a job waits for all of its dependencies, never for any one");
    }
    List<String> jobs = new ArrayList<>();
    for (String clause : option.text().split(",", -1)) {
      String plain = clause.strip().toLowerCase(Locale.ROOT);
      List<String> parts =
          List.of((JOB.matcher(plain).matches() ? "afterany:" + plain : plain).split(":", -1));
      if (!parts.getFirst().equals("afterok")) {
        throw option.invalid(
            Words.quote(clause)
                + " cannot be imported; an imported script can only wait for others to succeed, as with afterok:41");
      }
      if (parts.size() == 1) {
        throw option.invalid(Words.quote(clause) + " names no job");
      }
      parts.stream().skip(1).map(job -> id(option, job)).forEach(jobs::add);
    }
    return jobs;
  }

  private static String id(Setting option, String job) {
    Matcher parts = JOB.matcher(job);
    if (!parts.matches()) {
      throw option.invalid(
          Words.quote(job)
              + " is not a job's id; #SBATCH lines expand no variables, so give one with --after");
    }
    if (!parts.group(1).equals(job)) {
      option.approximate(job + " stands for the end of all of job " + parts.group(1));
    }
    return parts.group(1);
  }
}
