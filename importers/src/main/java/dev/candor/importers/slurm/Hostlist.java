package dev.candor.importers.slurm;

import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Slurm's short form of a list of nodes, such as {@code n[1-3,7],gpu[01-04]}. */
public final class Hostlist {
  static final int MOST = 1 << 17;
  private static final Pattern ITEM = Pattern.compile("(?:[^,\\s\\[]++|\\[[^\\]]*+]?)++");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
  private static final int LONGEST_NUMBER = 9;

  private Hostlist() {}

  /** The names in their order. It throws IllegalArgumentException with a message for the user. */
  public static List<String> expand(String text) {
    List<String> names = new ArrayList<>();
    for (Matcher item = ITEM.matcher(text); item.find(); ) {
      names.addAll(expandItem(item.group()));
      check(names.size(), text);
    }
    return names;
  }

  private static List<String> expandItem(String item) {
    List<String> names = List.of("");
    int at = 0;
    for (int open = item.indexOf('['); open >= 0; open = item.indexOf('[', at)) {
      int close = item.indexOf(']', open);
      List<String> numbers = numbers(close < 0 ? "" : item.substring(open + 1, close), item);
      check((long) names.size() * numbers.size(), item);
      String between = item.substring(at, open);
      names =
          names.stream()
              .flatMap(start -> numbers.stream().map(number -> start + between + number))
              .toList();
      at = close + 1;
    }
    String end = item.substring(at);
    return names.stream().map(start -> start + end).toList();
  }

  private static List<String> numbers(String ranges, String item) {
    List<String> numbers = new ArrayList<>();
    for (String range : ranges.split(",", -1)) {
      Matcher ends = RANGE.matcher(range);
      int first = ends.matches() ? Integer.parseInt(ends.group(1)) : 0;
      int last =
          !ends.matches() ? -1 : ends.group(2) == null ? first : Integer.parseInt(ends.group(2));
      if (last < first) {
        throw new IllegalArgumentException(
            Words.quote(item) + " is not a list of nodes like n[1-4,7]");
      }
      check(numbers.size() + (long) last - first, item);
      IntStream.rangeClosed(first, last)
          .forEach(number -> numbers.add(padded(number, ends.group(1).length())));
    }
    return numbers;
  }

  private static void check(long count, String text) {
    if (count > MOST) {
      throw new IllegalArgumentException(
          Words.quote(text) + " has more than the limit of " + MOST + " nodes");
    }
  }

  private static String padded(int number, int width) {
    String digits = Integer.toString(number);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  /** It keeps their order. */
  public static String compress(List<String> names) {
    StringJoiner all = new StringJoiner(",");
    for (int at = 0; at < names.size(); ) {
      String stem = Names.stem(names.get(at));
      List<String> numbers = new ArrayList<>();
      for (; at < names.size() && isNumbered(names.get(at), stem); at++) {
        numbers.add(names.get(at).substring(stem.length()));
      }
      if (numbers.isEmpty()) {
        all.add(names.get(at++));
      } else {
        all.add(stem + (numbers.size() == 1 ? numbers.getFirst() : "[" + ranges(numbers) + "]"));
      }
    }
    return all.toString();
  }

  private static boolean isNumbered(String name, String stem) {
    int digits = name.length() - stem.length();
    return digits > 0 && digits <= LONGEST_NUMBER && Names.stem(name).equals(stem);
  }

  /** Such as 1-3,7. */
  public static String ranges(List<String> numbers) {
    StringJoiner ranges = new StringJoiner(",");
    for (int at = 0; at < numbers.size(); ) {
      String first = numbers.get(at++);
      String last = first;
      while (at < numbers.size()
          && numbers.get(at).equals(padded(Integer.parseInt(last) + 1, last.length()))) {
        last = numbers.get(at++);
      }
      ranges.add(first.equals(last) ? first : first + "-" + last);
    }
    return ranges.toString();
  }
}
