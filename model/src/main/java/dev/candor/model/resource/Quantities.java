package dev.candor.model.resource;

import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One amount of one resource, as people type and read it. */
public final class Quantities {
  private static final long MEBIBYTE = 1L << 20;

  /** 4 PiB of memory. Thousands of such amounts still add up within a long. */
  public static final long LARGEST = 1L << 52;

  private static final String BINARY_PREFIXES = "kmgtp";
  private static final Pattern AMOUNT =
      Pattern.compile(
          "((?:\\d{1,20}(?:\\.\\d{1,20})?|\\.\\d{1,20})(?:e[+-]?\\d{1,2})?)\\s*([a-z]*)");
  private static final Pattern BINARY_UNIT = Pattern.compile("[kmgtp]i?b?");
  private static final Map<String, String> SLIPS =
      Map.of(
          "cpus",
          Resources.CPU,
          "core",
          Resources.CPU,
          "cores",
          Resources.CPU,
          "vcpu",
          Resources.CPU,
          "mem",
          Resources.MEMORY,
          "ram",
          Resources.MEMORY,
          "memroy",
          Resources.MEMORY,
          "memmory",
          Resources.MEMORY,
          "gpus",
          Resources.GPU);

  private Quantities() {}

  /**
   * A resource's name in lower case. Any name is allowed but the usual slips for the built-in ones,
   * which would otherwise wait for ever for a node that offers "mem".
   */
  public static String name(String typed) {
    String name = Names.dotted(typed).toLowerCase(Locale.ROOT);
    String meant = SLIPS.get(name);
    if (meant != null) {
      throw new IllegalArgumentException(
          "unknown resource " + Words.quote(typed) + "; did you mean " + Words.quote(meant) + "?");
    }
    return name;
  }

  /**
   * Reads {@code 500m} cpu, {@code 1.5 GiB} of memory or {@code 3} of anything else.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static long parse(String resource, String text) {
    Matcher parts = AMOUNT.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw unreadable(resource, text);
    }
    String unit = parts.group(2);
    BigDecimal amount =
        new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit(resource, unit, text)));
    if (amount.compareTo(BigDecimal.valueOf(LARGEST)) > 0) {
      throw new IllegalArgumentException(Words.quote(text) + " is too large");
    }
    long whole = amount.setScale(0, RoundingMode.CEILING).longValueExact();
    if (!resource.equals(Resources.MEMORY) && amount.compareTo(BigDecimal.valueOf(whole)) != 0) {
      throw new IllegalArgumentException(
          Words.quote(text)
              + (scale(resource) == 1 ? " is not a whole number" : " is finer than a thousandth"));
    }
    if (resource.equals(Resources.MEMORY) && unit.isEmpty() && whole > 0 && whole < MEBIBYTE) {
      throw new IllegalArgumentException(
          "%s without a unit means bytes; write %sMi or %sGi"
              .formatted(Words.quote(text), parts.group(1), parts.group(1)));
    }
    return whole;
  }

  private static long unit(String resource, String unit, String text) {
    if (unit.isEmpty()) {
      return scale(resource);
    }
    if (scale(resource) == Resources.WHOLE) {
      if (unit.equals("m")) {
        return 1;
      }
    } else if (unit.equals("b")) {
      return 1;
    } else if (BINARY_UNIT.matcher(unit).matches()
        && (resource.equals(Resources.MEMORY) || !unit.equals("m"))) {
      // Of another resource, "500m" could mean a half or 500 MiB.
      return 1L << (10 * (1 + BINARY_PREFIXES.indexOf(unit.charAt(0))));
    }
    throw unreadable(resource, text);
  }

  private static IllegalArgumentException unreadable(String resource, String text) {
    String examples =
        switch (resource) {
          case Resources.CPU, Resources.GPU -> "2, 0.5 or 500m";
          case Resources.MEMORY -> "512Mi, 16G or 1.5 GiB";
          default -> "3 or 100Gi";
        };
    return new IllegalArgumentException(
        "%s is not an amount of %s; write it like %s"
            .formatted(Words.quote(text), resource, examples));
  }

  /** How many of the inner whole numbers make one core, GPU, byte or unit. */
  public static long scale(String resource) {
    return resource.equals(Resources.CPU) || resource.equals(Resources.GPU) ? Resources.WHOLE : 1;
  }

  static BigDecimal decimal(String resource, long amount) {
    return BigDecimal.valueOf(amount).divide(BigDecimal.valueOf(scale(resource)));
  }

  /** One word that {@link #parse} reads back exactly: "0.5", "1536Mi". */
  public static String exact(String resource, long amount) {
    int power = Math.min(BINARY_PREFIXES.length(), Long.numberOfTrailingZeros(amount) / 10);
    if (!resource.equals(Resources.MEMORY) || amount == 0) {
      return decimal(resource, amount).toPlainString();
    }
    return (amount >> (10 * power))
        + (power == 0 ? "B" : Character.toUpperCase(BINARY_PREFIXES.charAt(power - 1)) + "i");
  }

  /** "0.5", "3 GiB". */
  public static String format(String resource, long amount) {
    if (!resource.equals(Resources.MEMORY) || amount == 0) {
      return decimal(resource, amount).toPlainString();
    }
    int power = Math.min(BINARY_PREFIXES.length(), (63 - Long.numberOfLeadingZeros(amount)) / 10);
    BigDecimal scaled =
        BigDecimal.valueOf(amount)
            .divide(BigDecimal.valueOf(1L << (10 * power)), 2, RoundingMode.HALF_UP);
    String unit =
        power == 0 ? "B" : Character.toUpperCase(BINARY_PREFIXES.charAt(power - 1)) + "iB";
    return scaled.stripTrailingZeros().toPlainString() + " " + unit;
  }

  /** A measured number of cores or GPUs as an amount, to the nearest hundredth. */
  public static long ofMeasured(double number) {
    return Math.round(number * 100) * (Resources.WHOLE / 100);
  }

  /** A resource with no amount, as in "half of the CPUs". */
  public static String noun(String resource) {
    return switch (resource) {
      case Resources.CPU -> "CPUs";
      case Resources.GPU -> "GPUs";
      default -> resource;
    };
  }

  /** For a sentence: "1 CPU", "0.5 GPUs", "16 GiB of memory", "2 units of fpga". */
  public static String words(String resource, long amount) {
    String figure = format(resource, amount);
    String plural = amount == scale(resource) ? "" : "s";
    return switch (resource) {
      case Resources.CPU -> figure + " CPU" + plural;
      case Resources.GPU -> figure + " GPU" + plural;
      case Resources.MEMORY -> figure + (amount == 0 ? " B" : "") + " of memory";
      default -> figure + " unit" + plural + " of " + resource;
    };
  }

  /** "2 CPUs, 4 GiB of memory and 1 GPU", with other resources after those, or "nothing". */
  public static String words(Resources resources) {
    List<String> amounts =
        resources.namesUsualFirst().map(name -> words(name, resources.get(name))).toList();
    return amounts.isEmpty() ? "nothing" : Words.and(amounts);
  }
}
