package dev.candor.model.text;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Small pieces of sentences. */
public final class Words {
  private static final int LONGEST_QUOTE = 60;
  private static final int LONGEST_LIST = 20;
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

  private Words() {}

  /** "1 task", "3 tasks". */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** Text that cannot break a log line or steer a terminal. */
  public static String printable(String text) {
    // Every log line comes this way, and the pattern is slow.
    if (isPlainAscii(text)) {
      return text;
    }
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0)));
  }

  private static boolean isPlainAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  /** A user's text, cut short and made printable, for use inside a message. */
  public static String quote(String text) {
    return '"' + printable(clip(text, LONGEST_QUOTE, "...")) + '"';
  }

  /** At most so many chars and never half a character, with the mark after them if it was cut. */
  public static String clip(String text, int most, String mark) {
    if (text.length() <= most) {
      return text;
    }
    return text.substring(0, Character.isLowSurrogate(text.charAt(most)) ? most - 1 : most) + mark;
  }

  /** "a, b, c", with the tail of a long list left out. */
  public static String list(Collection<String> items) {
    return list(items, LONGEST_LIST);
  }

  public static String list(Collection<String> items, int most) {
    String shown = items.stream().limit(most).collect(Collectors.joining(", "));
    return items.size() > most ? shown + " and " + (items.size() - most) + " more" : shown;
  }

  /** "a, b and c", of at least one item. */
  public static String and(List<String> items) {
    String head = String.join(", ", items.subList(0, items.size() - 1));
    return items.size() == 1 ? items.getLast() : head + " and " + items.getLast();
  }

  /** Advice after a word that is not among the valid ones, of which there is at least one. */
  public static String suggest(String wrong, Collection<String> valid) {
    String typed = clip(wrong, LONGEST_QUOTE, "").toLowerCase(Locale.ROOT);
    String nearest = Collections.min(valid, Comparator.comparingInt(word -> distance(typed, word)));
    return distance(typed, nearest) <= Math.max(2, typed.length() / 3)
        ? "did you mean " + quote(nearest) + "?"
        : "the nearest is " + quote(nearest) + ", out of " + list(valid);
  }

  /**
   * The valid word that was most likely meant, if the wrong one is a slip away from it or the start
   * of it. Dashes before either do not count.
   */
  public static Optional<String> near(String wrong, Collection<String> valid) {
    String typed = bare(clip(wrong, LONGEST_QUOTE, ""));
    return valid.stream()
        .filter(word -> typed.length() > 1 && bare(word).length() > 1)
        .filter(
            word ->
                slips(typed, bare(word)) <= (typed.length() < 7 ? 1 : 2)
                    || (typed.length() > 2 && bare(word).startsWith(typed)))
        .min(Comparator.comparingInt(word -> slips(typed, bare(word))));
  }

  private static String bare(String word) {
    return word.replaceFirst("^-+", "").toLowerCase(Locale.ROOT);
  }

  /** Two letters that have changed places are one. */
  private static int slips(String typed, String word) {
    int edits = LevenshteinDistance.getDefaultInstance().apply(typed, word);
    boolean sameLetters =
        Arrays.equals(typed.chars().sorted().toArray(), word.chars().sorted().toArray());
    return edits == 2 && sameLetters ? 1 : edits;
  }

  private static int distance(String typed, String word) {
    int edits = LevenshteinDistance.getDefaultInstance().apply(typed, word);
    return typed.length() > 2 && word.contains(typed) ? Math.min(edits, 2) : edits;
  }

  /** Quoted as a shell would need it, so that the bounds of each word are plain. */
  public static String shellWord(String word) {
    return word.matches("[\\w@%+=:,./-]+")
        ? word
        : "'" + word.replace("'", "'\\''").replace("\n", "\\n") + "'";
  }
}
