package dev.candor.importers.source;

import dev.candor.model.resource.Quantities;
import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amounts as Kubernetes, YuniKorn and YARN write them: 1G is 1000³, and only 1Gi is 1024³. */
public final class Amounts {
  private static final String PREFIXES = "kmgtpe";
  private static final Pattern AMOUNT =
      Pattern.compile(
          "(\\d{1,20}(?:\\.\\d{1,20})?(?:e[+-]?\\d{1,2})?)\\s*(?:([kmgtpe])(i?)b?)?",
          Pattern.CASE_INSENSITIVE);

  private Amounts() {}

  /**
   * The amount in Candor's inner units.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static long parse(String resource, String text) {
    Matcher parts = AMOUNT.matcher(text.strip());
    boolean thousandths = text.strip().endsWith("m");
    if (!parts.matches() || (thousandths && Quantities.scale(resource) == 1)) {
      throw new IllegalArgumentException(
          "%s is not an amount of %s; write it like %s"
              .formatted(
                  Words.quote(text),
                  resource,
                  Quantities.scale(resource) == 1 ? "500M or 4Gi" : "2 or 500m"));
    }
    BigDecimal amount =
        new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(Quantities.scale(resource)));
    if (thousandths) {
      amount = amount.movePointLeft(3);
    } else if (parts.group(2) != null) {
      int power = 1 + PREFIXES.indexOf(parts.group(2).toLowerCase(Locale.ROOT));
      amount =
          amount.multiply(BigDecimal.valueOf(parts.group(3).isEmpty() ? 1000 : 1024).pow(power));
    }
    if (amount.compareTo(BigDecimal.valueOf(Quantities.LARGEST)) > 0) {
      throw new IllegalArgumentException(
          "%s is more than the limit of %s; leave it out to mean no limit"
              .formatted(Words.quote(text), Quantities.format(resource, Quantities.LARGEST)));
    }
    return amount.setScale(0, RoundingMode.CEILING).longValueExact();
  }
}
