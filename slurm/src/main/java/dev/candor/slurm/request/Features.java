package dev.candor.slurm.request;

import dev.candor.model.api.NodeView;
import dev.candor.slurm.cluster.Site;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads {@code --constraint}: features joined by &amp; and |, from left to right, with parentheses.
 */
final class Features {
  private static final Pattern TOKEN = Pattern.compile("[&|,()]|[^&|,()\\s]+");
  private static final int MOST_TOKENS = 200;

  private final Deque<String> rest;
  private final List<String> names = new ArrayList<>();
  private final Predicate<Set<String>> test;
  private boolean hasChoice;

  /** Throws IllegalArgumentException with a message for the user. */
  Features(String text) {
    rest =
        TOKEN
            .matcher(text)
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toCollection(ArrayDeque::new));
    if (text.matches("(?s).*[\\[\\]*].*") || rest.size() > MOST_TOKENS) {
      throw new IllegalArgumentException(
          "Candor reads up to 100 features joined by & and |, with no counts or square brackets");
    }
    test = expression();
    if (!rest.isEmpty()) {
      throw malformed();
    }
  }

  private Predicate<Set<String>> expression() {
    Predicate<Set<String>> left = operand();
    while (!rest.isEmpty() && List.of("&", ",", "|").contains(rest.element())) {
      boolean either = rest.remove().equals("|");
      hasChoice |= either;
      left = either ? left.or(operand()) : left.and(operand());
    }
    return left;
  }

  private Predicate<Set<String>> operand() {
    String token = rest.poll();
    if (token == null || List.of("&", ",", "|", ")").contains(token)) {
      throw malformed();
    }
    if (!token.equals("(")) {
      names.add(token);
      return features -> features.contains(token);
    }
    Predicate<Set<String>> inner = expression();
    if (!")".equals(rest.poll())) {
      throw malformed();
    }
    return inner;
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException("write features like fast&big or (a|b)&c");
  }

  List<String> names() {
    return names;
  }

  /** Whether a node may lack some of the names. */
  boolean hasChoice() {
    return hasChoice;
  }

  boolean admits(NodeView node) {
    return test.test(Site.features(node.labels()).keySet());
  }
}
