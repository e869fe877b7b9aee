package dev.candor.slurm.request;

import dev.candor.importers.draft.Entries;
import dev.candor.model.task.Occasion;
import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.command.Options;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Slurm's kinds of mail, as a job's {@code notify}. */
final class MailTypes {
  private MailTypes() {}

  /** As under Slurm, a cluster that sends no mail takes the option all the same. */
  static void addTo(Entries job, Options options, @Nullable Site site) {
    List<String> occasions =
        options.find("mail-type").stream()
            .flatMap(
                option ->
                    Options.split(option.value()).stream().flatMap(type -> occasions(type, option)))
            .distinct()
            .map(Occasion::code)
            .toList();
    if (!occasions.isEmpty() && site != null && !site.caller().noticesTo().isEmpty()) {
      job.put("notify", occasions);
    }
  }

  private static Stream<Occasion> occasions(String type, Options.Given option) {
    return switch (type.toUpperCase(Locale.ROOT)) {
      case "NONE", "STAGE_OUT", "ARRAY_TASKS" -> Stream.empty();
      case "BEGIN" -> Stream.of(Occasion.START);
      case "END" -> Stream.of(Occasion.END);
      case "FAIL", "INVALID_DEPEND", "TIME_LIMIT" -> Stream.of(Occasion.FAILURE);
      case "REQUEUE" -> Stream.of(Occasion.PREEMPTION);
      case "TIME_LIMIT_50", "TIME_LIMIT_80", "TIME_LIMIT_90" -> Stream.of(Occasion.NEAR_LIMIT);
      case "ALL" -> Stream.of(Occasion.START, Occasion.END, Occasion.FAILURE, Occasion.PREEMPTION);
      default -> throw option.error("Invalid --mail-type specification");
    };
  }

  /**
   * Of the jobs that stand for one array, the first tells of its start, and the last of its end.
   * That says nothing of the others, so each tells of its own failure.
   */
  static void shareOut(Entries element, boolean first, boolean last) {
    if (element.plain().get("notify") instanceof List<?> all) {
      element.put(
          "notify",
          Stream.concat(
                  all.stream(),
                  Stream.of(Occasion.FAILURE.code()).filter(_ -> all.contains(Occasion.END.code())))
              .distinct()
              .filter(
                  occasion ->
                      (first || !occasion.equals(Occasion.START.code()))
                          && (last || !occasion.equals(Occasion.END.code())))
              .toList());
    }
  }
}
