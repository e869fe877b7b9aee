package dev.candor.slurm.command;

import static java.util.Objects.requireNonNull;

import dev.candor.model.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads options as {@code getopt_long} does. */
public final class Getopt {
  private enum Argument {
    NONE,
    REQUIRED,
    OPTIONAL
  }

  private record Known(String name, Argument argument) {}

  private final Map<Character, Known> byLetter = new HashMap<>();
  private final NavigableMap<String, Known> byName = new TreeMap<>();
  private final SortedMap<String, String> synopses = new TreeMap<>();

  /**
   * Each word of the table is an option, like {@code "J,job-name="}: its letters and names, of
   * which the last counts, and then = if it needs a value, or =? if it may have one.
   */
  public Getopt(String table) {
    for (String entry : (table + " help usage V,version v,verbose").strip().split("\\s+", -1)) {
      Argument argument =
          entry.endsWith("=?")
              ? Argument.OPTIONAL
              : entry.endsWith("=") ? Argument.REQUIRED : Argument.NONE;
      List<String> names = List.of(entry.split("=", 2)[0].split(",", -1));
      Known known = new Known(names.getLast(), argument);
      for (String name : names) {
        if (name.length() == 1) {
          byLetter.put(name.charAt(0), known);
        } else {
          byName.put(name, known);
        }
      }
      synopses.putIfAbsent(
          known.name(),
          (names.getFirst().length() == 1 ? "-" + names.getFirst() + ", --" : "    --")
              + known.name()
              + switch (argument) {
                case NONE -> "";
                case REQUIRED -> "=VALUE";
                case OPTIONAL -> "[=VALUE]";
              });
    }
  }

  /** A line for each option that passes the test. */
  public List<String> synopses(Predicate<String> name) {
    return synopses.entrySet().stream()
        .filter(option -> name.test(option.getKey()))
        .map(option -> "  " + option.getValue())
        .toList();
  }

  /** Options may stand after operands. */
  public Options parse(List<String> words) {
    return parse(words, false, 0);
  }

  /** The first operand is a program, and all that follows is that program's. */
  public Options parseUpToCommand(List<String> words, int line) {
    return parse(words, true, line);
  }

  /** Words that are read as these options again. */
  public List<String> write(Options options) {
    List<String> words = new ArrayList<>();
    for (Options.Given option : options.given()) {
      boolean bare = requireNonNull(byName.get(option.name())).argument() == Argument.NONE;
      words.add("--" + option.name() + (bare ? "" : "=" + option.value()));
    }
    words.add("--");
    words.addAll(options.operands());
    return words;
  }

  private Options parse(List<String> words, boolean stops, int line) {
    Deque<String> rest = new ArrayDeque<>(words);
    List<Options.Given> given = new ArrayList<>();
    List<String> operands = new ArrayList<>();
    while (!rest.isEmpty() && (!stops || operands.isEmpty())) {
      String word = rest.remove();
      if (word.equals("--")) {
        break;
      } else if (word.startsWith("--")) {
        given.add(named(word, rest, line));
      } else if (word.startsWith("-") && word.length() > 1) {
        given.addAll(letters(word, rest, line));
      } else {
        operands.add(word);
      }
    }
    operands.addAll(rest);
    return new Options(given, operands);
  }

  private Options.Given named(String word, Deque<String> rest, int line) {
    String[] sides = word.substring(2).split("=", 2);
    Known known = find(sides[0], word, line);
    if (sides.length == 2 && known.argument() == Argument.NONE) {
      throw usage("option '--" + known.name() + "' doesn't allow an argument", line);
    }
    boolean takesNext = sides.length == 1 && known.argument() == Argument.REQUIRED;
    if (takesNext && rest.isEmpty()) {
      throw usage("option '--" + known.name() + "' requires an argument", line);
    }
    return new Options.Given(
        known.name(), takesNext ? rest.remove() : sides.length == 2 ? sides[1] : "", line);
  }

  private Known find(String typed, String word, int line) {
    // Scripts are typed by hand, and no name has a _ or differs only by case, but for -O and -o.
    String start =
        byName.ceilingKey(typed) != null
                && requireNonNull(byName.ceilingKey(typed)).startsWith(typed)
            ? typed
            : typed.toLowerCase(Locale.ROOT).replace('_', '-');
    SortedMap<String, Known> fitting = byName.subMap(start, start + Character.MAX_VALUE);
    if (fitting.isEmpty()) {
      throw usage("unrecognized option '" + word + "'", line);
    }
    if (!fitting.containsKey(start) && Set.copyOf(fitting.values()).size() > 1) {
      throw usage(
          "option '%s' is ambiguous; possibilities: %s"
              .formatted(
                  word,
                  fitting.keySet().stream()
                      .map(name -> "'--" + name + "'")
                      .collect(Collectors.joining(" "))),
          line);
    }
    return fitting.firstEntry().getValue();
  }

  private List<Options.Given> letters(String word, Deque<String> rest, int line) {
    List<Options.Given> given = new ArrayList<>();
    for (int at = 1; at < word.length(); at++) {
      Known known = byLetter.get(word.charAt(at));
      if (known == null) {
        throw usage("invalid option -- '" + word.charAt(at) + "'", line);
      }
      if (known.argument() == Argument.NONE) {
        given.add(new Options.Given(known.name(), "", line));
        continue;
      }
      boolean takesNext = at == word.length() - 1 && known.argument() == Argument.REQUIRED;
      if (takesNext && rest.isEmpty()) {
        throw usage("option requires an argument -- '" + word.charAt(at) + "'", line);
      }
      given.add(
          new Options.Given(
              known.name(), takesNext ? rest.remove() : word.substring(at + 1), line));
      break;
    }
    return given;
  }

  private static SlurmError usage(String message, int line) {
    return new SlurmError(SlurmError.Form.USAGE, Words.printable(message), line);
  }
}
