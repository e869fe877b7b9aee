package dev.candor.slurm.report;

import dev.candor.model.text.Words;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.SlurmError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of sacct, sacctmgr and sshare. */
final class AccountingTable {
  private static final Pattern ITEM = Pattern.compile("([^%]*)(?:%(-?\\d{1,4}))?");

  private AccountingTable() {}

  /** Each item is a field's name, and perhaps % and a width. */
  static <T> List<String> lines(
      Fields<T> fields, List<String> items, List<T> rows, Options options) {
    List<Fields.Field<T>> columns =
        items.stream()
            .flatMap(
                item ->
                    item.equalsIgnoreCase("all")
                        ? fields.named().stream()
                        : Stream.of(column(fields, item)))
            .toList();
    Options.Given parsable = options.find("parsable", "parsable2").orElse(null);
    String delimiter = options.text("delimiter").orElse("|");
    Function<Function<Fields.Field<T>, String>, String> line =
        cell ->
            parsable == null
                ? columns.stream()
                    .map(column -> fit(cell.apply(column), column.width()) + " ")
                    .collect(Collectors.joining())
                : columns.stream()
                    .map(cell)
                    .collect(
                        Collectors.joining(
                            delimiter, "", parsable.name().equals("parsable") ? delimiter : ""));
    List<String> lines = new ArrayList<>();
    if (!options.has("noheader")) {
      lines.add(
          line.apply(
              column ->
                  parsable == null
                      ? Format.fit(column.heading(), Math.abs(column.width()), column.width() > 0)
                      : column.heading()));
      if (parsable == null) {
        lines.add(line.apply(column -> "-".repeat(Math.abs(column.width()))));
      }
    }
    rows.forEach(row -> lines.add(line.apply(column -> column.value().apply(row))));
    return lines;
  }

  private static <T> Fields.Field<T> column(Fields<T> fields, String item) {
    Matcher parts = ITEM.matcher(item);
    Fields.Field<T> field =
        (parts.matches() ? fields.findByStart(parts.group(1)) : Optional.<Fields.Field<T>>empty())
            .orElseThrow(() -> new SlurmError("Invalid field requested: " + Words.quote(item)));
    return parts.group(2) == null || Integer.parseInt(parts.group(2)) == 0
        ? field
        : new Fields.Field<>(
            field.name(),
            field.heading(),
            Integer.parseInt(parts.group(2)),
            field.value(),
            field.order());
  }

  private static String fit(String text, int width) {
    return text.length() > Math.abs(width)
        ? text.substring(0, Math.abs(width) - 1) + "+"
        : Format.fit(text, Math.abs(width), width > 0);
  }
}
