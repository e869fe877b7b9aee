package dev.candor.slurm.report;

import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.SlurmError;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The columns that --format and --Format give squeue and sinfo. */
record Format<T>(String prefix, List<Column<T>> columns) {
  private static final Pattern SHORT =
      Pattern.compile("%(\\.?)(#|\\d{0,4})(.?)([^%]*)", Pattern.DOTALL);
  private static final Pattern LONG =
      Pattern.compile("([^:]*)(?::(\\.?)(\\d{0,4})(.*))?", Pattern.DOTALL);
  private static final int USUAL_WIDTH = 20;

  /** As wide as its longest value. */
  private static final int FITTED = -1;

  /** A width of 0 is that of each value. */
  record Column<T>(Fields.Field<T> field, int width, boolean right, String suffix) {}

  /** By the last of the two options, or else the usual short form. */
  static <T> Format<T> of(Options options, Fields<T> fields, String usual, String kind) {
    Options.Given given =
        options.find("format", "Format").orElse(new Options.Given("format", usual, 0));
    Function<String, SlurmError> invalid =
        name -> new SlurmError("Invalid %s format specification: %s".formatted(kind, name));
    if (given.value().equalsIgnoreCase("%all")) {
      List<Fields.Field<T>> all = List.copyOf(fields.lettered());
      return new Format<>(
          "",
          all.stream()
              .map(field -> new Column<>(field, 0, false, field.equals(all.getLast()) ? "" : "|"))
              .toList());
    }
    if (given.name().equals("Format")) {
      return new Format<>(
          "",
          Stream.of(given.value().split(",", -1))
              .filter(item -> !item.isEmpty())
              .map(
                  item -> {
                    MatchResult parts = LONG.matcher(item).results().findFirst().orElseThrow();
                    Fields.Field<T> field =
                        fields.find(parts.group(1).strip()).orElseThrow(() -> invalid.apply(item));
                    return parts.group(2) == null
                        ? new Column<>(field, USUAL_WIDTH, false, "")
                        : new Column<>(
                            field,
                            width(parts.group(3)),
                            !parts.group(2).isEmpty(),
                            parts.group(4));
                  })
              .toList());
    }
    return new Format<>(
        given.value().split("%", 2)[0],
        SHORT
            .matcher(given.value())
            .results()
            .map(
                parts ->
                    new Column<>(
                        parts
                            .group(3)
                            .chars()
                            .boxed()
                            .findFirst()
                            .flatMap(letter -> fields.find((char) letter.intValue()))
                            .orElseThrow(() -> invalid.apply(parts.group(3))),
                        width(parts.group(2)),
                        !parts.group(1).isEmpty(),
                        parts.group(4)))
            .toList());
  }

  private static int width(String digits) {
    return digits.isEmpty() ? 0 : digits.equals("#") ? FITTED : Integer.parseInt(digits);
  }

  boolean shows(String name) {
    return columns.stream().anyMatch(column -> column.field().name().equals(name));
  }

  List<String> lines(List<T> rows, boolean header) {
    List<StringBuilder> lines =
        Stream.generate(() -> new StringBuilder(prefix)).limit(rows.size() + 1L).toList();
    for (Column<T> column : columns) {
      List<String> cells =
          Stream.concat(
                  Stream.of(column.field().heading()), rows.stream().map(column.field().value()))
              .toList();
      int width =
          column.width() == FITTED
              ? cells.stream().mapToInt(String::length).max().orElseThrow()
              : column.width();
      for (int row = 0; row < cells.size(); row++) {
        lines
            .get(row)
            .append(width == 0 ? cells.get(row) : fit(cells.get(row), width, column.right()))
            .append(column.suffix());
      }
    }
    return lines.stream().skip(header ? 0 : 1).map(StringBuilder::toString).toList();
  }

  /** Cut, or filled with blanks. */
  static String fit(String text, int width, boolean right) {
    String blanks = " ".repeat(Math.max(0, width - text.length()));
    return text.length() > width ? text.substring(0, width) : right ? blanks + text : text + blanks;
  }
}
