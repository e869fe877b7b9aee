package dev.candor.slurm.command;

import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Options by their whole names, in the order given. Of a repeated one, the last counts. */
public record Options(List<Given> given, List<String> operands) {
  public static final Options NONE = new Options(List.of(), List.of());

  /**
   * One option.
   *
   * @param value empty if it has none
   * @param line of the script, or 0
   */
  public record Given(String name, String value, int line) {
    /** The parser's IllegalArgumentException speaks to the user. */
    public <T> T as(Function<String, T> parser) {
      try {
        return parser.apply(value);
      } catch (IllegalArgumentException fault) {
        throw new SlurmError(
            SlurmError.Form.VALUE,
            "Invalid --%s specification: %s".formatted(name, fault.getMessage()),
            line);
      }
    }

    public SlurmError refused(String why) {
      return error("--%s is not supported here: %s".formatted(name, why));
    }

    public SlurmError error(String message) {
      return new SlurmError(SlurmError.Form.ERROR, message, line);
    }
  }

  /** Those that variables set. The table has words like {@code TIMELIMIT=time}. */
  public static Options ofVariables(Map<String, String> env, String prefix, String table) {
    List<Given> given = new ArrayList<>();
    for (String entry : table.strip().split("\\s+", -1)) {
      String[] sides = entry.split("=", 2);
      String value = env.getOrDefault(prefix + sides[0], "");
      if (!value.isEmpty()) {
        given.add(
            new Given(
                sides.length == 2 ? sides[1] : entry.toLowerCase(Locale.ROOT).replace('_', '-'),
                value,
                0));
      }
    }
    return new Options(given, List.of());
  }

  /** The variable that tells tasks of an option, such as SLURM_CPUS_PER_TASK. */
  public static String variable(String option) {
    return "SLURM_" + option.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  /** These and then the later ones, with their operands. */
  public Options then(Options later) {
    return new Options(
        Stream.concat(given.stream(), later.given.stream()).toList(), later.operands);
  }

  public Options without(String... names) {
    return new Options(
        given.stream().filter(option -> !List.of(names).contains(option.name())).toList(),
        operands);
  }

  /** The last of these, which exclude each other. */
  public Optional<Given> find(String... names) {
    return given.reversed().stream()
        .filter(option -> List.of(names).contains(option.name()))
        .findFirst();
  }

  public boolean has(String... names) {
    return find(names).isPresent();
  }

  public Optional<String> text(String name) {
    return find(name).map(Given::value);
  }

  public <T> Optional<T> as(String name, Function<String, T> parser) {
    return find(name).map(option -> option.as(parser));
  }

  /** A whole number above 0. */
  public Optional<Integer> count(String name) {
    return find(name)
        .map(
            option -> {
              if (!option.value().strip().matches("0*[1-9]\\d{0,6}")) {
                throw option.error(
                    "Invalid numeric value %s for --%s."
                        .formatted(Words.quote(option.value()), name));
              }
              return Integer.valueOf(option.value().strip());
            });
  }

  /** The items of every time that it is given, where commas part them. */
  public List<String> items(String name) {
    return given.stream()
        .filter(option -> option.name().equals(name))
        .flatMap(option -> split(option.value()).stream())
        .toList();
  }

  /** At commas that are not inside brackets. */
  public static List<String> split(String list) {
    return Pattern.compile("(?:[^,\\[]++|\\[[^\\]]*+]?)++")
        .matcher(list)
        .results()
        .map(item -> item.group().strip())
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** Refuses the first of those that are named in the table, which gives the reasons. */
  public void refuse(Map<String, String> reasons) {
    for (Given option : given) {
      String why = reasons.get(option.name());
      if (why != null) {
        throw option.refused(why);
      }
    }
  }
}
