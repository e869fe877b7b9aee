package dev.candor.cli.terminal;

import java.util.regex.Pattern;

/** Fits text to a terminal's columns. */
public final class Layout {
  private static final int NARROWEST_COLUMN = 14;
  private static final int ROOMY_COLUMN = 30;
  private static final int MOST_NARROW_LINES = 3;
  private static final int LONGEST_NAME = 24;
  private static final String BELOW = "    ";
  private static final Pattern ESCAPE = Pattern.compile("\033\\[\\d+m");
  private static final Pattern ZERO_WIDTH = Pattern.compile("[\\p{Mn}\\p{Me}\\p{Cf}]");
  private static final Pattern DOUBLE_WIDTH =
      Pattern.compile(
          "[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\p{IsEmoji_Presentation}]");

  private Layout() {}

  /** The columns that the text takes. */
  public static int width(String text) {
    if (text.chars().allMatch(letter -> letter >= ' ' && letter <= '~')) {
      return text.length();
    }
    String shown = ZERO_WIDTH.matcher(ESCAPE.matcher(text).replaceAll("")).replaceAll("");
    return shown.codePointCount(0, shown.length())
        + (int) DOUBLE_WIDTH.matcher(shown).results().count();
  }

  /** A name, cut short if it would crowd out the columns beside it. */
  public static String shorten(String name) {
    return name.codePointCount(0, name.length()) > LONGEST_NAME
        ? name.substring(0, name.offsetByCodePoints(0, LONGEST_NAME - 1)) + "…"
        : name;
  }

  public static String pad(String text, int width) {
    return text + " ".repeat(Math.max(0, width - width(text)));
  }

  /**
   * The lead and then the text, which on a terminal wraps to the lead's right, or goes below it if
   * there is little room.
   */
  public static String hang(Output output, String lead, String text) {
    int indent = width(lead);
    int room = output.columns() - indent;
    if (!output.isTerminal() || width(text) <= room) {
      return lead + text;
    }
    boolean cramped =
        room < NARROWEST_COLUMN || (room < ROOMY_COLUMN && width(text) > MOST_NARROW_LINES * room);
    if (cramped && indent > BELOW.length()) {
      return lead.stripTrailing() + "\n" + hang(output, BELOW, text);
    }
    StringBuilder lines = new StringBuilder(lead);
    int used = -1;
    for (String word : text.split(" ", -1)) {
      if (used > 0 && used + 1 + width(word) > room) {
        lines.append('\n').append(" ".repeat(indent));
        used = -1;
      }
      lines.append(used < 0 ? "" : " ").append(word);
      used += 1 + width(word);
    }
    return lines.toString();
  }
}
