package dev.candor.bench.report;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One line of a report.
 *
 * {@snippet :
 * Figure.of("Array", 700, "tasks/s").against("Slurm", 62).wanting(Target.atLeast(6));
 * }
 *
 * @param target for the ratio if there is a baseline, and otherwise for the value
 */
public record Figure(
    String name, double value, String unit, @Nullable Baseline baseline, @Nullable Target target) {

  /** What the value is compared with, in the same unit. */
  public record Baseline(String name, double value) {}

  public static Figure of(String name, double value, String unit) {
    return new Figure(name, value, unit, null, null);
  }

  public Figure against(String other, double itsValue) {
    return new Figure(name, value, unit, new Baseline(other, itsValue), target);
  }

  public Figure wanting(Target wanted) {
    return new Figure(name, value, unit, baseline, wanted);
  }

  @JsonProperty
  public @Nullable Double ratio() {
    return baseline == null ? null : value / baseline.value();
  }

  /** Null if there is no target. */
  @JsonProperty
  public @Nullable Boolean holds() {
    return target == null ? null : target.isMetBy(Objects.requireNonNullElse(ratio(), value));
  }

  /** Whole from 100 up, and three digits below. */
  static String rounded(double number) {
    return Math.abs(number) >= 100 || !Double.isFinite(number)
        ? String.format(Locale.ROOT, "%,.0f", number)
        : BigDecimal.valueOf(number).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
