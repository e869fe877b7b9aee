package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.objects.DeviceSlice;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The part of the Common Expression Language in which drivers write their classes: tests of the
 * driver or of one attribute against a constant, joined by {@code &&}.
 */
final class DeviceSelector {
  private static final String TEXT = "(?:'[^'\\\\]*'|\"[^\"\\\\]*\")";
  private static final Pattern TEST =
      Pattern.compile(
          ("device\\.(?:driver|attributes\\[(?<domain>%1$s)](?:\\.(?<name>\\w+)|\\[(?<quoted>%1$s)]))"
                  + "\\s*==\\s*(?<value>%1$s|true|false|-?\\d{1,18})")
              .formatted(TEXT));

  private DeviceSelector() {}

  /** A test of a driver's name and one of its devices. Empty if the expression says more. */
  static Optional<BiPredicate<String, DeviceSlice.Device>> parse(String expression) {
    BiPredicate<String, DeviceSlice.Device> all = (_, _) -> true;
    for (String part : expression.split("&&", -1)) {
      Matcher test = TEST.matcher(part.strip());
      if (!test.matches()) {
        return Optional.empty();
      }
      all = all.and(test(test));
    }
    return Optional.of(all);
  }

  private static BiPredicate<String, DeviceSlice.Device> test(Matcher test) {
    String value = unquoted(test.group("value"));
    if (test.group("domain") == null) {
      return (driver, _) -> driver.equals(value);
    }
    String domain = unquoted(test.group("domain"));
    String name = unquoted(Objects.requireNonNullElse(test.group("name"), test.group("quoted")));
    boolean isText = !value.equals(test.group("value"));
    return (driver, device) -> {
      // A name with no domain is the driver's own.
      Map<String, Object> attribute =
          device
              .attributes()
              .getOrDefault(
                  domain + "/" + name,
                  driver.equals(domain)
                      ? device.attributes().getOrDefault(name, Map.of())
                      : Map.of());
      return (isText ? Stream.of("string") : Stream.of("int", "bool"))
          .anyMatch(
              type ->
                  attribute.containsKey(type) && value.equals(String.valueOf(attribute.get(type))));
    };
  }

  private static String unquoted(String literal) {
    return literal.matches(TEXT) ? literal.substring(1, literal.length() - 1) : literal;
  }
}
