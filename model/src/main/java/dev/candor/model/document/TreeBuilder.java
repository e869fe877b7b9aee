package dev.candor.model.document;

import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;

/** Turns the parser's events into values, within limits on depth and on what aliases expand to. */
final class TreeBuilder {
  private static final int MAX_DEPTH = 64;
  private static final long MAX_ALIASED_SIZE = 16 << 20;
  private static final Set<String> NOTHING = Set.of("", "~", "null", "Null", "NULL");

  /** The size is what each alias adds to the document, roughly in characters. */
  private record Anchored(Value value, long size, int height) {}

  private final Iterator<Event> events;
  private final Map<Anchor, Anchored> anchors = new HashMap<>();
  private final long mostValues;
  private long values;
  private long size;
  private long aliasedSize;
  private int deepest;

  TreeBuilder(Iterator<Event> events, long mostValues) {
    this.mostValues = mostValues;
    this.events = events;
  }

  Value document() {
    Value found = new Value.Empty("", 1);
    while (events.hasNext()) {
      if (events.next() instanceof DocumentStartEvent) {
        Event first = events.next();
        Value next = value("", line(first), first, 0);
        if (found instanceof Value.Empty) {
          found = next;
        } else if (!(next instanceof Value.Empty)) {
          throw next.invalid("a second document starts here; a file holds one");
        }
      }
    }
    return found;
  }

  private Value value(String key, int line, Event event, int depth) {
    if (++values > mostValues) {
      throw new InvalidInput(
          line, "the file has more than the limit of %s values; split it".formatted(mostValues));
    }
    if (event instanceof AliasEvent alias) {
      return aliased(key, line, alias, depth);
    }
    long sizeBefore = size++;
    int deepestBefore = deepest;
    deepest = 0;
    reach(depth, line);
    Value value =
        switch (event) {
          case ScalarEvent scalar -> scalar(key, line, scalar);
          case SequenceStartEvent _ -> sequence(key, line, depth);
          default -> mapping(key, line, depth);
        };
    ((NodeEvent) event)
        .getAnchor()
        .ifPresent(
            anchor -> anchors.put(anchor, new Anchored(value, size - sizeBefore, deepest - depth)));
    deepest = Math.max(deepest, deepestBefore);
    return value;
  }

  private void reach(int depth, int line) {
    if (depth > MAX_DEPTH) {
      throw new InvalidInput(line, "nested deeper than the limit of " + MAX_DEPTH + " levels");
    }
    deepest = Math.max(deepest, depth);
  }

  private Value aliased(String key, int line, AliasEvent alias, int depth) {
    Anchored anchored = anchors.get(alias.getAlias());
    if (anchored == null) {
      throw new InvalidInput(
          line,
          "no anchor is named "
              + Words.quote(alias.getAlias().getValue())
              + "; put text that starts with * in quotes");
    }
    reach(depth + anchored.height(), line);
    size += anchored.size();
    aliasedSize += anchored.size();
    if (aliasedSize > MAX_ALIASED_SIZE) {
      throw new InvalidInput(line, "aliases expand to more than the limit of 16 MiB");
    }
    return switch (anchored.value()) {
      case Value.Scalar scalar -> new Value.Scalar(key, line, scalar.content());
      case Value.Empty _ -> new Value.Empty(key, line);
      case Value.Sequence sequence -> new Value.Sequence(key, line, sequence.items());
      case Value.Mapping mapping -> new Value.Mapping(key, line, mapping.members());
    };
  }

  private Value scalar(String key, int line, ScalarEvent scalar) {
    size += key.length() + scalar.getValue().length();
    return scalar.isPlain() && NOTHING.contains(scalar.getValue())
        ? new Value.Empty(key, line)
        : new Value.Scalar(key, line, scalar.getValue());
  }

  private Value sequence(String key, int line, int depth) {
    List<Value> items = new ArrayList<>();
    for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
      items.add(value(key, line(next), next, depth + 1));
    }
    return new Value.Sequence(key, line, items);
  }

  private Value mapping(String key, int line, int depth) {
    Map<String, Value> members = new LinkedHashMap<>();
    for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
      if (!(next instanceof ScalarEvent name)) {
        throw new InvalidInput(line(next), "a key must be plain text");
      }
      Value member = value(name.getValue(), line(name), events.next(), depth + 1);
      if (members.put(member.key(), member) != null) {
        throw member.invalid("is given twice");
      }
    }
    Value merged = members.remove("<<");
    if (merged != null) {
      for (Value source : merged instanceof Value.Sequence ? merged.items() : List.of(merged)) {
        source.members().forEach(member -> members.putIfAbsent(member.key(), member));
      }
    }
    return new Value.Mapping(key, line, List.copyOf(members.values()));
  }

  private static int line(Event event) {
    return Document.line(event.getStartMark());
  }
}
