package dev.candor.cli.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.model.api.AttemptView;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What attempts have used, beside what they asked for. What was not measured is never 0. */
record UseWords(Context context) {
  private static final String NOT_MEASURED = "not measured";

  /**
   * "3m20s; on average 0.9 of the 4 CPUs asked for; throttled for 2s", over all that were measured.
   */
  String cpu(List<AttemptView> attempts) {
    double used = 0;
    double asked = 0;
    double ran = 0;
    double throttled = 0;
    int measured = 0;
    for (AttemptView attempt : attempts) {
      Double cpu = attempt.usage().cpuSeconds();
      if (cpu != null) {
        double seconds = ran(attempt);
        measured++;
        used += cpu;
        ran += seconds;
        asked += seconds * attempt.resources().get(Resources.CPU) / Resources.WHOLE;
        throttled += Objects.requireNonNullElse(attempt.usage().throttledSeconds(), 0.0);
      }
    }
    if (measured == 0) {
      return NOT_MEASURED;
    }
    StringBuilder text = new StringBuilder(Times.seconds(used));
    if (attempts.size() > 1) {
      text.append(" in ").append(Words.count(measured, "attempt"));
    }
    if (ran > 0) {
      long average = Quantities.ofMeasured(used / ran);
      text.append("; on average ")
          .append(
              asked > 0
                  ? "%s of the %s asked for"
                      .formatted(
                          Quantities.format(Resources.CPU, average),
                          Quantities.words(Resources.CPU, Quantities.ofMeasured(asked / ran)))
                  : Quantities.words(Resources.CPU, average) + ", with none asked for");
    }
    return text + (throttled > 0 ? "; throttled for " + Times.seconds(throttled) : "");
  }

  /** "busy for 1m; on average 30% of 2 GPUs; peak memory 9 GiB; idle for the last 20s", or null. */
  @Nullable String gpu(List<AttemptView> attempts) {
    List<AttemptView> holders = attempts.stream().filter(each -> gpus(each) > 0).toList();
    if (holders.isEmpty()) {
      return null;
    }
    List<String> parts = new ArrayList<>();
    List<AttemptView> timed =
        holders.stream().filter(attempt -> attempt.usage().gpuSeconds() != null).toList();
    if (!timed.isEmpty()) {
      double busy =
          timed.stream().mapToDouble(attempt -> requireNonNull(attempt.usage().gpuSeconds())).sum();
      double held = timed.stream().mapToDouble(attempt -> ran(attempt) * gpus(attempt)).sum();
      String among = holders.size() == 1 ? "" : " in " + Words.count(timed.size(), "attempt");
      parts.add("busy for " + Times.seconds(busy) + among);
      if (held > 0) {
        String of =
            holders.size() == 1
                ? Quantities.words(Resources.GPU, gpus(holders.getFirst()) * Resources.WHOLE)
                : "those held";
        parts.add("on average " + Math.min(100, Math.round(100 * busy / held)) + "% of " + of);
      }
    }
    holders.stream()
        .flatMap(attempt -> Stream.ofNullable(attempt.usage().peakGpuMemoryBytes()))
        .max(Long::compare)
        .ifPresent(peak -> parts.add("peak memory " + bytes(peak)));
    Double idle = holders.getFirst().usage().gpuIdleSeconds();
    if (holders.size() == 1 && idle != null && idle >= 1) {
      parts.add("idle for the last " + Times.seconds(idle));
    }
    return parts.isEmpty() ? NOT_MEASURED : String.join("; ", parts);
  }

  private static long gpus(AttemptView attempt) {
    return Math.ceilDiv(attempt.resources().get(Resources.GPU), Resources.WHOLE);
  }

  private double ran(AttemptView attempt) {
    Instant end = Objects.requireNonNullElseGet(attempt.endedAt(), context.clock()::instant);
    return Durations.seconds(Duration.between(attempt.startedAt(), end).toMillis())
        - Objects.requireNonNullElse(attempt.usage().pausedSeconds(), 0.0);
  }

  /** "peak 1.1 GiB of the 16 GiB asked for; 900 MiB now", for the attempt with the highest peak. */
  static String memory(List<AttemptView> attempts) {
    return attempts.stream()
        .filter(attempt -> attempt.usage().peakMemoryBytes() != null)
        .max(Comparator.comparingLong(attempt -> requireNonNull(attempt.usage().peakMemoryBytes())))
        .map(
            attempt -> {
              long asked = attempt.resources().get(Resources.MEMORY);
              String now = bytes(attempt.usage().memoryBytes());
              return "peak "
                  + bytes(attempt.usage().peakMemoryBytes())
                  + (asked == 0
                      ? ", with none asked for"
                      : " of the " + bytes(asked) + " asked for")
                  + (attempts.size() == 1
                      ? ""
                      : ", in task %s, attempt %s".formatted(attempt.task(), attempt.attempt()))
                  + (now == null ? "" : "; " + now + " now");
            })
        .orElse(NOT_MEASURED);
  }

  /** Null if none was. */
  static @Nullable String paused(List<AttemptView> attempts) {
    DoubleSummaryStatistics pauses =
        attempts.stream()
            .flatMap(attempt -> Stream.ofNullable(attempt.usage().pausedSeconds()))
            .mapToDouble(Double::doubleValue)
            .summaryStatistics();
    if (pauses.getCount() == 0) {
      return null;
    }
    return Times.seconds(pauses.getSum())
        + (attempts.size() == 1 ? "" : " in " + Words.count(pauses.getCount(), "attempt"))
        + ", while its node was out of touch with the server";
  }

  static @Nullable String bytes(@Nullable Long amount) {
    return amount == null ? null : Quantities.format(Resources.MEMORY, amount);
  }

  static @Nullable String seconds(@Nullable Double amount) {
    return amount == null ? null : Times.seconds(amount);
  }
}
