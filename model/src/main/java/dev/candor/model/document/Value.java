package dev.candor.model.document;

import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Coded;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * One value of a document, under the key that leads to it. Scalars stay text until a field reads
 * them, so {@code no}, {@code 010} and {@code 01:30:00} mean what they look like.
 */
public sealed interface Value {
  /** The key that holds this value or its list, for messages; empty at the top. */
  String key();

  int line();

  /** Text, a number or a truth value. */
  record Scalar(String key, int line, String content) implements Value {}

  /** A key with nothing after it, or {@code null}. */
  record Empty(String key, int line) implements Value {}

  /** A list. */
  record Sequence(String key, int line, List<Value> items) implements Value {}

  /** Keys and values, in the order written. */
  record Mapping(String key, int line, List<Value> members) implements Value {}

  default InvalidInput invalid(String cause) {
    return new InvalidInput(
        line(), key().isEmpty() ? cause : Words.printable(key()) + ": " + cause);
  }

  default String text() {
    if (!(this instanceof Scalar scalar)) {
      throw expected("a single value");
    }
    if (scalar.content().indexOf('\0') >= 0) {
      throw invalid("must not hold a NUL character");
    }
    if (scalar
        .content()
        .codePoints()
        .anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw invalid("holds half of a surrogate pair, which is no character");
    }
    return scalar.content();
  }

  /** Reads the text with a parser whose {@link IllegalArgumentException} speaks to the user. */
  default <T> T as(Function<String, T> parser) {
    String text = text();
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException refusal) {
      throw invalid(String.valueOf(refusal.getMessage()));
    }
  }

  /** Reads the key with a parser whose {@link IllegalArgumentException} speaks to the user. */
  default <T> T keyAs(Function<String, T> parser) {
    return new Scalar("", line(), key()).as(parser);
  }

  default int integer(int least, int most) {
    String text = text().strip();
    // Programs that write JSON may give 8 as 8.0. Three zeros could be a thousand.
    if (text.matches("[+-]?\\d{1,18}(\\.0)?")) {
      long number = Long.parseLong(text.replace(".0", ""));
      if (number >= least && number <= most) {
        return (int) number;
      }
    }
    throw invalid(
        "%s is not a whole number from %s to %s".formatted(Words.quote(text), least, most));
  }

  default int priority() {
    return integer(-Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  default boolean truth() {
    return switch (text().strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw invalid(Words.quote(text()) + " is neither true nor false");
    };
  }

  default Duration duration() {
    return as(Durations::parse);
  }

  default Instant moment() {
    try {
      Instant moment = OffsetDateTime.parse(text().strip().replace(' ', 'T')).toInstant();
      if (moment.isAfter(Instant.EPOCH.minusSeconds(1))
          && moment.isBefore(Instant.parse("9999-12-31T00:00:00Z"))) {
        return moment.truncatedTo(ChronoUnit.MILLIS);
      }
    } catch (DateTimeParseException _) {
      // One sentence serves for every way of being wrong.
    }
    throw invalid(
        Words.quote(text())
            + " is not a time with its zone, like 2027-01-05T08:00:00Z or 2027-01-05T09:00+01:00");
  }

  default Duration positiveDuration() {
    Duration duration = duration();
    if (duration.isZero()) {
      throw invalid("must be longer than 0s");
    }
    return duration;
  }

  default <E extends Enum<E> & Coded> E choice(Class<E> type) {
    return Coded.find(type, text().strip())
        .orElseThrow(
            () ->
                invalid(
                    "unknown value "
                        + Words.quote(text())
                        + "; "
                        + Words.suggest(text(), Coded.codes(type))));
  }

  /** A list's items. A single value is a list of one. */
  default List<Value> items() {
    return switch (this) {
      case Sequence sequence -> sequence.items();
      case Empty _ -> List.of();
      case Scalar _ -> List.of(this);
      case Mapping _ -> throw expected("a list");
    };
  }

  /** The values of a mapping whose keys the user chooses. */
  default List<Value> members() {
    return switch (this) {
      case Mapping mapping -> mapping.members();
      case Empty _ -> List.of();
      case Scalar _, Sequence _ -> throw expected("keys with values");
    };
  }

  default SortedMap<String, String> labels() {
    SortedMap<String, String> labels = new TreeMap<>();
    members().forEach(member -> labels.put(member.keyAs(Names::dotted), member.as(Names::title)));
    return labels;
  }

  default Resources resources() {
    Map<String, Long> amounts = new TreeMap<>();
    for (Value member : members()) {
      String name = member.keyAs(Quantities::name);
      if (amounts.put(name, member.as(text -> Quantities.parse(name, text))) != null) {
        throw member.invalid("is given twice");
      }
    }
    return Resources.of(amounts);
  }

  private InvalidInput expected(String wanted) {
    String found =
        switch (this) {
          case Scalar scalar -> Words.quote(scalar.content());
          case Empty _ -> "nothing";
          case Sequence _ -> "a list";
          case Mapping _ -> "keys with values";
        };
    return invalid("expected " + wanted + ", found " + found);
  }
}
