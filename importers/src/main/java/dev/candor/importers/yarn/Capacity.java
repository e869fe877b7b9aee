package dev.candor.importers.yarn;

import dev.candor.importers.source.Amounts;
import dev.candor.importers.source.Setting;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A capacity as written: {@code 12.5}, {@code 2w} or {@code [memory=8192,vcores=50%]}. */
record Capacity(Map<String, Part> parts) {
  /** Stands for every resource, in a capacity that names none. */
  static final String ALL = "*";

  static final Capacity UNSET = new Capacity(Map.of());

  private static final Pattern PART =
      Pattern.compile("(\\d{1,15}(?:\\.\\d{0,20})?|\\.\\d{1,20})\\s*([%A-Za-z]*)");

  /** How a number is meant. */
  enum Kind {
    PERCENT,
    WEIGHT,
    AMOUNT
  }

  /** An amount is in Candor's inner units. */
  record Part(Kind kind, BigDecimal number) {}

  static Capacity of(Setting setting) {
    return setting.take().as(Capacity::parse);
  }

  private static Capacity parse(String written) {
    String text = written.strip();
    if (text.matches("-1(\\.0*)?")) {
      return UNSET;
    }
    if (!text.startsWith("[") || !text.endsWith("]")) {
      return new Capacity(Map.of(ALL, part(ALL, text)));
    }
    Map<String, Part> parts = new TreeMap<>();
    for (String pair : text.substring(1, text.length() - 1).split(",", -1)) {
      String[] sides = pair.split("=", 2);
      if (sides.length != 2) {
        throw unreadable(text);
      }
      String resource = resource(sides[0].strip());
      parts.put(resource, part(resource, sides[1].strip()));
    }
    return new Capacity(parts);
  }

  private static String resource(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "memory-mb" -> Resources.MEMORY;
      case "vcores", "vcore" -> Resources.CPU;
      case "yarn.io/gpu" -> Resources.GPU;
      default -> Quantities.name(name);
    };
  }

  private static Part part(String resource, String text) {
    Matcher parts = PART.matcher(text);
    if (!parts.matches()) {
      throw unreadable(text);
    }
    BigDecimal number = new BigDecimal(parts.group(1));
    String unit = parts.group(2);
    if (unit.equalsIgnoreCase("w")) {
      return new Part(Kind.WEIGHT, number);
    }
    if (resource.equals(ALL) || unit.equals("%")) {
      if (!unit.matches("%?") || number.compareTo(BigDecimal.valueOf(100)) > 0) {
        throw unreadable(text);
      }
      return new Part(Kind.PERCENT, number);
    }
    String amount = unit.isEmpty() && resource.equals(Resources.MEMORY) ? text + "Mi" : text;
    return new Part(Kind.AMOUNT, BigDecimal.valueOf(Amounts.parse(resource, amount)));
  }

  private static IllegalArgumentException unreadable(String text) {
    return new IllegalArgumentException(
        Words.quote(text)
            + " is not a capacity; write a percentage up to 100 like 12.5, a weight like 2w, or amounts like [memory=8192,vcores=4]");
  }

  Optional<Part> part(String resource) {
    return Optional.ofNullable(parts.getOrDefault(resource, parts.get(ALL)));
  }

  boolean isPositive() {
    return parts.values().stream().anyMatch(part -> part.number().signum() > 0);
  }
}
