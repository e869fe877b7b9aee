package dev.candor.model.text;

import java.util.Comparator;
import java.util.regex.Pattern;

/** The rules for names. Each check returns the name, or throws a message for the user. */
public final class Names {
  /** With a user's name, a queue's path must fit an entry of an index in PostgreSQL. */
  public static final int LONGEST_PATH = 255;

  /** For names that end in a number: n9 comes before n10. */
  public static final Comparator<String> NATURAL_ORDER =
      Comparator.comparing(Names::stem)
          .thenComparingInt(String::length)
          .thenComparing(Comparator.naturalOrder());

  private static final Pattern WORD =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_-]{0,62}");
  private static final Pattern DOTTED =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.@/-]{0,252}");
  private static final Pattern PATH =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.@/-]{0," + (LONGEST_PATH - 1) + "}");
  private static final int LONGEST_TITLE = 200;

  private Names() {}

  /** A queue, pool or group. A dot would read as a step down the tree. */
  public static String word(String name) {
    return matching(WORD, name, "up to 63 letters, digits, _ and -");
  }

  /** A user, node, resource or label key. */
  public static String dotted(String name) {
    return matching(DOTTED, name, "up to 253 letters, digits and _ - . @ /");
  }

  /** What is given as a queue's whole path. */
  public static String path(String path) {
    return matching(PATH, path, "up to " + LONGEST_PATH + " letters, digits and _ - . @ /");
  }

  /** A job's name or a label's value: any one line of text. */
  public static String title(String name) {
    if (name.length() > LONGEST_TITLE || !Words.printable(name).equals(name)) {
      throw new IllegalArgumentException(
          Words.quote(name)
              + " must be one line of at most "
              + LONGEST_TITLE
              + " printable characters");
    }
    return name;
  }

  private static String matching(Pattern pattern, String name, String rule) {
    if (!pattern.matcher(name).matches()) {
      throw new IllegalArgumentException(Words.quote(name) + " is not a valid name; use " + rule);
    }
    return name;
  }

  /** Without the digits at its end. */
  public static String stem(String name) {
    int end = name.length();
    while (end > 0 && name.charAt(end - 1) >= '0' && name.charAt(end - 1) <= '9') {
      end--;
    }
    return name.substring(0, end);
  }

  /**
   * Whether a queue is the other one, or beneath it. Both are paths, such as {@code lab.vision}.
   */
  public static boolean isWithin(String queue, String other) {
    return (queue + ".").startsWith(other + ".");
  }
}
