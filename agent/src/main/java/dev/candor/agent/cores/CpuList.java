package dev.candor.agent.cores;

import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The kernel's way to write a set of numbers, such as 0-3,8. */
public final class CpuList {
  private static final Pattern RANGE = Pattern.compile("(\\d{1,5})(?:-(\\d{1,5}))?");

  private CpuList() {}

  static NavigableSet<Integer> parse(String text) {
    NavigableSet<Integer> numbers = new TreeSet<>();
    for (Matcher range = RANGE.matcher(text); range.find(); ) {
      int last = Integer.parseInt(Objects.requireNonNullElse(range.group(2), range.group(1)));
      IntStream.rangeClosed(Integer.parseInt(range.group(1)), last).forEach(numbers::add);
    }
    return numbers;
  }

  /** The numbers are in order. */
  public static String format(Collection<Integer> numbers) {
    StringJoiner text = new StringJoiner(",");
    List<Integer> all = List.copyOf(numbers);
    for (int first = 0, last = 0; last < all.size(); last++) {
      if (last + 1 == all.size() || all.get(last + 1) != all.get(last) + 1) {
        text.add(all.get(first) + (first == last ? "" : "-" + all.get(last)));
        first = last + 1;
      }
    }
    return text.toString();
  }
}
