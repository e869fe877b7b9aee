package dev.candor.slurm.command;

import dev.candor.model.job.Inheritance;
import dev.candor.model.text.Words;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code --export} passes on.
 *
 * @param all whether the caller's other variables go along too
 */
public record Exports(boolean all, SortedMap<String, String> named) {
  private static final Pattern ITEM = Pattern.compile("(?:[^,\"']++|\"[^\"]*+\"?|'[^']*+'?)++");

  /** A name without a value takes the caller's. Quotes hold commas. */
  public static Exports parse(String option, Map<String, String> env) {
    boolean all = false;
    SortedMap<String, String> named = new TreeMap<>();
    for (Matcher item = ITEM.matcher(option); item.find(); ) {
      String[] sides = item.group().split("=", 2);
      String own = env.get(sides[0]);
      if (sides.length == 2) {
        named.put(sides[0], sides[1]);
      } else if (sides[0].equalsIgnoreCase("ALL")) {
        all = true;
      } else if (own != null && Inheritance.goesAlong(sides[0], own)) {
        named.put(sides[0], own);
      }
    }
    named.forEach(
        (name, value) -> {
          if (value.indexOf(0xfffd) >= 0) {
            throw new IllegalArgumentException(Words.quote(name) + " has a byte that is not UTF-8");
          }
        });
    return new Exports(all, named);
  }
}
