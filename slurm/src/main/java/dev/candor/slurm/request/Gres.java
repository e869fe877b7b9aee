package dev.candor.slurm.request;

import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import dev.candor.slurm.command.Options;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * So many of a generic resource, as in {@code gpu:a100:2}.
 *
 * @param type empty for any
 */
public record Gres(String name, String type, long count) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?:gres[:/])?([A-Za-z][\\w.-]*)(?::(?!\\d+[kKmMgGtT]?$)([^:]+))?(?::(\\d{1,7})([kKmMgGtT])?)?");

  /** Reads the list of --gres. It throws IllegalArgumentException with a message for the user. */
  public static List<Gres> parse(String list) {
    return list.strip().equalsIgnoreCase("none")
        ? List.of(new Gres(Resources.GPU, "", 0))
        : Options.split(list).stream().map(Gres::one).toList();
  }

  /** Reads {@code 2} or {@code a100:2}. */
  public static Gres gpus(String text) {
    if (text.contains(",")) {
      throw new IllegalArgumentException("a job takes GPUs of one type");
    }
    return one("gpu:" + text.strip().replaceFirst("^gpu:", ""));
  }

  private static Gres one(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          Words.quote(text) + " is not a resource like gpu:2 or gpu:a100:2");
    }
    String name = Quantities.name(parts.group(1));
    if (List.of(Resources.CPU, Resources.MEMORY).contains(name)
        || (parts.group(2) != null && !name.equals(Resources.GPU))) {
      throw new IllegalArgumentException(
          Words.quote(text)
              + ": only GPUs have types, and cpu and memory have options of their own");
    }
    int shift =
        parts.group(4) == null
            ? 0
            : 10 * (1 + "kmgt".indexOf(parts.group(4).toLowerCase(Locale.ROOT)));
    return new Gres(
        name,
        Objects.requireNonNullElse(parts.group(2), ""),
        parts.group(3) == null ? 1 : Long.parseLong(parts.group(3)) << shift);
  }
}
