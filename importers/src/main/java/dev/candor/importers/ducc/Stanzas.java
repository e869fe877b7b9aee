package dev.candor.importers.ducc;

import static java.util.Objects.requireNonNull;

import dev.candor.importers.source.Setting;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.document.Value;
import dev.candor.model.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads {@code Kind NAME [BASE] { key = value; ... }}, in which "=" and ";" may be left out. Each
 * stanza becomes a mapping under the key "Kind NAME", and its base one more member.
 */
final class Stanzas {
  /** No key of a file can be this, since it holds a space. */
  static final String BASE = "base class";

  private static final int MAX_CHAIN = 24;
  private static final List<String> KINDS = List.of("Nodepool", "Class", "User");
  private static final Pattern TOKEN = Pattern.compile("[{};=]|[^\\h{};=]+");

  private record Token(String text, int line) {
    boolean isWord() {
      return !text.matches("[{};=]");
    }
  }

  private final Deque<Token> tokens = new ArrayDeque<>();

  private Stanzas(String text) {
    List<String> lines = lines(text);
    for (int i = 0; i < lines.size(); i++) {
      for (Matcher token = TOKEN.matcher(lines.get(i)); token.find(); ) {
        tokens.add(new Token(token.group(), i + 1));
      }
    }
  }

  /** Each line without its comment and the blanks around it. */
  static List<String> lines(String text) {
    return text.lines().map(line -> line.split("#", 2)[0].strip()).toList();
  }

  static Value parse(String text) {
    Stanzas file = new Stanzas(text);
    Map<String, Value> stanzas = new LinkedHashMap<>();
    while (!file.tokens.isEmpty()) {
      Value stanza = file.stanza();
      if (stanzas.put(stanza.key(), stanza) != null) {
        throw stanza.invalid("is defined twice");
      }
    }
    return new Value.Mapping("", 0, List.copyOf(stanzas.values()));
  }

  /** The file's stanzas of one kind, by name. */
  static Map<String, Setting> named(String kind, Setting file) {
    Map<String, Setting> named = new LinkedHashMap<>();
    for (Setting stanza : file.members()) {
      if (stanza.key().startsWith(kind + " ")) {
        named.put(stanza.key().substring(kind.length() + 1), stanza);
      }
    }
    return named;
  }

  /**
   * The stanza and those that it leads to through a key, such as its parents.
   *
   * @throws InvalidInput if one of them is missing, or they form a circle
   */
  static List<Setting> chain(Setting first, String key, Map<String, Setting> all) {
    SequencedSet<Setting> chain = new LinkedHashSet<>(List.of(first));
    for (Optional<Setting> link = first.get(key);
        link.isPresent();
        link = chain.getLast().get(key)) {
      Setting next = requireNonNull(all.get(known(link.orElseThrow(), all.keySet())));
      if (!chain.add(next)) {
        List<String> circle =
            chain.stream().dropWhile(each -> !each.equals(next)).map(Setting::key).toList();
        throw link.orElseThrow().invalid("these form a cycle: " + Words.list(circle));
      }
      if (chain.size() > MAX_CHAIN) {
        throw first.invalid("is nested deeper than the limit of " + MAX_CHAIN + " levels");
      }
    }
    return List.copyOf(chain);
  }

  /** Takes a name that must be one of these. */
  static String known(Setting name, Set<String> names) {
    if (!names.contains(name.text())) {
      throw name.invalid(
          "unknown %s %s; %s"
              .formatted(
                  name.key().equals(BASE) ? "class" : "node pool",
                  Words.quote(name.text()),
                  Words.suggest(name.text(), names)));
    }
    return name.text();
  }

  private Value stanza() {
    Token first = tokens.remove();
    String kind =
        KINDS.stream()
            .filter(first.text()::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(() -> unexpected(first, "Nodepool, Class or User"));
    String key = kind + " " + word(first, "a name").text();
    List<Value> members = new ArrayList<>();
    Token next = next(first);
    if (kind.equals("Class") && next.isWord()) {
      members.add(new Value.Scalar(BASE, next.line(), next.text()));
      next = next(first);
    }
    if (!next.text().equals("{")) {
      throw unexpected(next, "{");
    }
    for (next = next(first); !next.text().equals("}"); next = next(first)) {
      if (next.isWord()) {
        members.add(new Value.Scalar(next.text(), next.line(), value(first, next)));
      } else if (!next.text().equals(";")) {
        throw unexpected(next, "a key, or the } of " + Words.printable(key));
      }
    }
    skip(";");
    return new Value.Mapping(key, first.line(), members);
  }

  /** One word; but a list of users runs to the end of its line, and past it after a comma. */
  private String value(Token opening, Token key) {
    skip("=");
    Token last = word(opening, "a value for " + Words.quote(key.text()));
    StringJoiner words = new StringJoiner(" ").add(last.text());
    while (key.text().equalsIgnoreCase("users")
        && !tokens.isEmpty()
        && tokens.element().isWord()
        && (tokens.element().line() == last.line() || last.text().endsWith(","))) {
      last = tokens.remove();
      words.add(last.text());
    }
    return words.toString();
  }

  private void skip(String mark) {
    if (!tokens.isEmpty() && tokens.element().text().equals(mark)) {
      tokens.remove();
    }
  }

  private Token word(Token opening, String wanted) {
    Token token = next(opening);
    if (!token.isWord()) {
      throw unexpected(token, wanted);
    }
    return token;
  }

  private Token next(Token opening) {
    if (tokens.isEmpty()) {
      throw new InvalidInput(
          opening.line(), "the file ends before the } of this " + opening.text());
    }
    return tokens.remove();
  }

  private static InvalidInput unexpected(Token token, String wanted) {
    return new InvalidInput(
        token.line(), "expected " + wanted + ", found " + Words.quote(token.text()));
  }
}
