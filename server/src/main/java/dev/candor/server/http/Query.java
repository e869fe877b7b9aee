package dev.candor.server.http;

import dev.candor.model.text.Coded;
import dev.candor.model.text.Words;
import dev.candor.model.time.ClockSteps;
import io.javalin.http.Context;
import java.nio.charset.StandardCharsets;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/** A request's query parameters. An empty one counts as absent. */
public final class Query {
  private static final int LARGEST_LIMIT = 10_000;

  private final Map<String, String> values = new HashMap<>();

  private final ClockSteps steps;

  /** Refuses what the route does not take, since a misspelt filter would select everything. */
  Query(@Nullable String encoded, List<String> known, ClockSteps steps) {
    this.steps = steps;
    if (encoded == null) {
      return;
    }
    try {
      UrlEncoded.decodeTo(
          encoded, (name, value) -> add(name, value, known), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException _) {
      throw new ApiFailure(400, "the query is not percent-encoded UTF-8");
    }
  }

  /** For a request that becomes a WebSocket, and so passes no route. */
  public static Query of(Context request, String... known) {
    return new Query(request.queryString(), List.of(known), ClockSteps.NONE);
  }

  private void add(String name, String value, List<String> known) {
    if (!known.contains(name)) {
      throw new ApiFailure(
          400,
          "unknown parameter %s; %s"
              .formatted(
                  Words.quote(name),
                  known.isEmpty() ? "this route takes none" : Words.suggest(name, known)));
    }
    if (values.put(name, value) != null) {
      throw new ApiFailure(400, name + ": is given twice");
    }
  }

  /** Reads it with a parser whose {@link IllegalArgumentException} speaks to the user. */
  public <T> Optional<T> get(String name, Function<String, T> parser) {
    try {
      return Optional.ofNullable(values.get(name)).filter(value -> !value.isEmpty()).map(parser);
    } catch (IllegalArgumentException fault) {
      throw new ApiFailure(400, name + ": " + fault.getMessage());
    }
  }

  /** The same, but that an empty one is refused: taking it for absent would widen a change. */
  public <T> Optional<T> getUnlessAbsent(String name, Function<String, T> parser) {
    if ("".equals(values.get(name))) {
      throw new ApiFailure(400, name + ": is empty");
    }
    return get(name, parser);
  }

  /** All that were given, but for the empty ones. */
  public SortedMap<String, String> all() {
    SortedMap<String, String> given = new TreeMap<>(values);
    given.values().removeIf(String::isEmpty);
    return given;
  }

  /** A user's or a queue's name. */
  public @Nullable String name(String name) {
    return get(name, Function.identity()).orElse(null);
  }

  public Optional<Long> number(String name, long least, long most) {
    return get(
        name,
        text -> {
          if (text.matches("\\d{1,18}")
              && Long.parseLong(text) >= least
              && Long.parseLong(text) <= most) {
            return Long.parseLong(text);
          }
          throw new IllegalArgumentException(
              "%s is not a whole number from %s to %s".formatted(Words.quote(text), least, most));
        });
  }

  public Optional<Integer> integer(String name, int least) {
    return number(name, least, Integer.MAX_VALUE).map(Long::intValue);
  }

  /** An empty one is refused, since taking it for absent would do the real thing. */
  public boolean isDryRun() {
    return isSet("dry_run");
  }

  public boolean isSet(String flag) {
    return switch (values.getOrDefault(flag, "false")) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new ApiFailure(400, flag + ": must be true or false");
    };
  }

  public int limit(int usual) {
    return number("limit", 1, LARGEST_LIMIT).map(Long::intValue).orElse(usual);
  }

  /** A cursor that is this many numbers, joined by dots. */
  public Optional<List<Long>> cursor(int numbers) {
    return get(
        "cursor",
        text -> {
          if (!text.matches("\\d{1,18}(\\.\\d{1,18}){" + (numbers - 1) + "}")) {
            throw unknownCursor(text);
          }
          return Arrays.stream(text.split("\\.", -1)).map(Long::valueOf).toList();
        });
  }

  /** For a parser to throw. */
  public static IllegalArgumentException unknownCursor(String text) {
    return new IllegalArgumentException(
        Words.quote(text) + " is not a cursor of this list; start again without it");
  }

  /** How the times in this request, and in its answer, stand to the cluster's. */
  public ClockSteps steps() {
    return steps;
  }

  /** The first whole millisecond of the cluster's time that is not before the time given. */
  public @Nullable Long time(String name) {
    return get(
            name,
            text -> {
              try {
                return steps.moment(
                    OffsetDateTime.parse(text).toInstant().plusNanos(999_999).toEpochMilli());
              } catch (DateTimeParseException | ArithmeticException _) {
                throw new IllegalArgumentException(
                    Words.quote(text) + " is not a time like 2026-01-31T09:00:00Z");
              }
            })
        .orElse(null);
  }

  /** Finds the constant with a code. */
  public static <E extends Enum<E> & Coded> E choice(Class<E> type, String code) {
    return Coded.find(type, code.strip())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "unknown value %s; %s"
                        .formatted(Words.quote(code), Words.suggest(code, Coded.codes(type)))));
  }
}
