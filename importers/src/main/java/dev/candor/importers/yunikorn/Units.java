package dev.candor.importers.yunikorn;

import dev.candor.importers.source.Amounts;
import dev.candor.importers.source.Setting;
import dev.candor.model.document.Value;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads amounts. Before YuniKorn 1.0, bare numbers were megabytes and thousandths of a core; since
 * then they are bytes and cores.
 */
record Units(boolean old) {
  /** As bytes, less is too little for any pod. As megabytes, it is 64 TiB. */
  private static final long LEAST_BYTES = 64 << 20;

  /** One amount of memory that makes no sense in bytes dates the whole file. */
  static Units of(Value document) {
    return new Units(hasMegabytes(document));
  }

  private static boolean hasMegabytes(Value value) {
    return switch (value) {
      case Value.Scalar(String key, int _, String content) ->
          key.equalsIgnoreCase(Resources.MEMORY)
              && content.strip().matches("[1-9]\\d{0,9}")
              && Long.parseLong(content.strip()) < LEAST_BYTES;
      case Value.Mapping mapping -> mapping.members().stream().anyMatch(Units::hasMegabytes);
      case Value.Sequence sequence -> sequence.items().stream().anyMatch(Units::hasMegabytes);
      case Value.Empty _ -> false;
    };
  }

  Resources read(Setting amounts) {
    Map<String, Long> read = new TreeMap<>();
    for (Setting amount : amounts.members()) {
      String resource = amount.peek().keyAs(Units::resource);
      if (resource.equals("pods")) {
        amount.drop("no task asks for pods; max_running_jobs limits how many jobs run");
        continue;
      }
      String unit = old && amount.text().matches("\\d+") ? oldUnit(amount, resource) : "";
      read.put(resource, amount.take().as(text -> Amounts.parse(resource, text.strip() + unit)));
    }
    return Resources.of(read);
  }

  private static String oldUnit(Setting amount, String resource) {
    boolean memory = resource.equals(Resources.MEMORY);
    if (!memory && !resource.equals(Resources.CPU)) {
      return "";
    }
    amount.approximate(
        "read as %s, as before YuniKorn 1.0, since the file's bare amounts of memory are too small to be bytes"
            .formatted(memory ? "megabytes" : "thousandths of a core"));
    return memory ? "M" : "m";
  }

  private static String resource(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "vcore" -> Resources.CPU;
      case "nvidia.com/gpu" -> Resources.GPU;
      default -> Quantities.name(name);
    };
  }
}
