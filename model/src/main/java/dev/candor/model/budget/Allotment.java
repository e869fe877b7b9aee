package dev.candor.model.budget;

import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;

/**
 * A budget as it is configured.
 *
 * @param hours what could be held for one hour with all of it
 */
public record Allotment(Resources hours, Renewal per) {
  private static final long HOUR = Duration.ofHours(1).toMillis();

  public static Allotment read(Value value) {
    Fields budget = new Fields(value, List.of("hours", "per"));
    Resources hours = budget.require("hours").resources();
    if (hours.isEmpty()) {
      throw budget.place("hours").invalid("name a resource, as in {gpu: 5000}");
    }
    return new Allotment(hours, budget.require("per").choice(Renewal.class));
  }

  public static Duration longestGrace(Duration timeLimit) {
    return Duration.ofMillis(timeLimit.toMillis() / 10);
  }

  public ResourceSeconds total() {
    return ResourceSeconds.of(hours, HOUR);
  }

  /**
   * A number of hours, as in "12.5 gpu-hours". It is rounded as is asked, to three digits or more.
   */
  public static String words(String resource, BigDecimal seconds, RoundingMode rounding) {
    return figure(resource, seconds, rounding) + " " + unit(resource);
  }

  /** The same without its unit. */
  public static String figure(String resource, BigDecimal seconds, RoundingMode rounding) {
    BigDecimal anHour =
        BigDecimal.valueOf(resource.equals(Resources.MEMORY) ? 3_600L << 30 : 3_600L);
    BigDecimal whole = seconds.divide(anHour, 0, rounding);
    return (whole.precision() > 3 ? whole : seconds.divide(anHour, new MathContext(3, rounding)))
        .stripTrailingZeros()
        .toPlainString();
  }

  public static String unit(String resource) {
    return (resource.equals(Resources.MEMORY) ? "GiB" : resource) + "-hours";
  }
}
