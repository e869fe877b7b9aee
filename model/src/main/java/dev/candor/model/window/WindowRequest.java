package dev.candor.model.window;

import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.people.Person;
import dev.candor.model.text.Json;
import dev.candor.model.text.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A window that somebody asks for.
 *
 * @param from on the wall clock; null for at once
 * @param users who may run there meanwhile; empty for maintenance
 */
public record WindowRequest(
    List<String> nodes,
    @Nullable Instant from,
    Duration length,
    List<String> users,
    @Nullable String reason) {
  public static final List<String> KEYS = List.of("nodes", "from", "for", "users", "reason");

  private static final int MOST_NODES = 100_000;
  private static final int MOST_USERS = 1_000;

  /**
   * Reads YAML or JSON.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static WindowRequest parse(String text) {
    return read(new Fields(Document.parse(text), KEYS), Value::moment);
  }

  /** For a file that has its own way of writing a moment. */
  public static WindowRequest read(Fields fields, Function<Value, Instant> moment) {
    List<String> nodes = names(fields.require("nodes"), Names::dotted, MOST_NODES);
    if (nodes.isEmpty()) {
      throw fields.place("nodes").invalid("name at least one node");
    }
    return new WindowRequest(
        nodes,
        fields.get("from").map(moment).orElse(null),
        fields.require("for").positiveDuration(),
        fields
            .get("users")
            .map(users -> names(users, Person::userOrGroup, MOST_USERS))
            .orElse(List.of()),
        fields
            .get("reason")
            .map(reason -> reason.as(Names::title))
            .filter(reason -> !reason.isBlank())
            .orElse(null));
  }

  private static List<String> names(Value list, Function<String, String> rule, int most) {
    if (list.items().size() > most) {
      throw list.invalid("more than the limit of " + most);
    }
    return list.items().stream()
        .map(name -> name.as(rule))
        .distinct()
        .sorted(Names.NATURAL_ORDER)
        .toList();
  }

  /** The same on only some of its nodes, if any is left. */
  public Optional<WindowRequest> onlyOn(Predicate<String> kept) {
    List<String> left = nodes.stream().filter(kept).toList();
    return left.isEmpty()
        ? Optional.empty()
        : Optional.of(new WindowRequest(left, from, length, users, reason));
  }

  /** As {@link #parse} reads it. */
  public String json() {
    ObjectNode body = Json.MAPPER.createObjectNode();
    nodes.forEach(body.putArray("nodes")::add);
    users.forEach(body.putArray("users")::add);
    return body.put("from", Objects.toString(from, null))
        .put("for", length.toMillis() + "ms")
        .put("reason", reason)
        .toString();
  }
}
