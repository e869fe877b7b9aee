package dev.candor.cli.terminal;

import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are aligned on a terminal, where empty columns are left out and the last one wraps, and
 * are tab-separated in a pipe. Every cell is made printable.
 */
public final class Table {
  private static final String GAP = "  ";

  /** Text with a style. */
  public record Cell(String text, Style style) {}

  private static final Cell ABSENT = Style.DIM.of("-");

  private final boolean headed;
  private final boolean tabbed;
  private final List<List<Cell>> rows = new ArrayList<>();

  /** With no headings it is a list for people to read, and so is aligned in a pipe too. */
  public Table(String... headings) {
    this(headings.length > 0, List.of(headings));
  }

  private Table(boolean tabbed, List<String> headings) {
    this.tabbed = tabbed;
    headed = !headings.isEmpty();
    if (headed) {
      rows.add(headings.stream().map(Style.BOLD::of).toList());
    }
  }

  /** A table that is part of a report for people, and so is aligned in a pipe too. */
  public static Table aligned(String... headings) {
    return new Table(false, List.of(headings));
  }

  /** One cell of several parts, or an absent one if there are none. */
  public static @Nullable String joined(String between, List<String> parts) {
    return parts.isEmpty() ? null : String.join(between, parts);
  }

  /** Adds a row of {@link Cell}s, or of anything else as its text. Null shows as a dash. */
  public Table row(@Nullable Object... cells) {
    List<Cell> row = new ArrayList<>();
    for (Object value : cells) {
      Cell cell =
          switch (value) {
            case null -> ABSENT;
            case Cell styled -> styled;
            default -> Style.PLAIN.of(value.toString());
          };
      row.add(cell.style().of(Words.printable(cell.text())));
    }
    rows.add(row);
    return this;
  }

  /** Adds a row with a dim label, unless the value is null. */
  public Table field(String label, @Nullable Object value) {
    return value == null ? this : row(Style.DIM.of(label), value);
  }

  /**
   * Adds a column with a value for each row, unless they are all null. In a pipe it comes last, so
   * that the others keep their numbers.
   */
  public <T> Table withColumn(
      Output output, String heading, List<T> items, Function<T, @Nullable String> value) {
    if (items.stream().anyMatch(item -> value.apply(item) != null)) {
      for (int i = 0; i < rows.size(); i++) {
        List<Cell> row = new ArrayList<>(rows.get(i));
        row.add(
            output.isTerminal() ? 0 : row.size(),
            i == 0
                ? Style.BOLD.of(heading)
                : Style.PLAIN.of(Words.printable(String.valueOf(value.apply(items.get(i - 1))))));
        rows.set(i, row);
      }
    }
    return this;
  }

  public void print(Output output) {
    if (!rows.isEmpty()) {
      output.line(text(output));
    }
  }

  String text(Output output) {
    if (tabbed && !output.isTerminal()) {
      return rows.stream().map(Table::tabbed).collect(Collectors.joining("\n"));
    }
    List<List<Cell>> shown = headed && rows.size() > 1 ? withoutEmptyColumns() : rows;
    int[] widths = new int[shown.stream().mapToInt(List::size).max().orElse(0)];
    for (List<Cell> row : shown) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], Layout.width(row.get(i).text()));
      }
    }
    return shown.stream().map(row -> padded(row, widths, output)).collect(Collectors.joining("\n"));
  }

  private List<List<Cell>> withoutEmptyColumns() {
    List<Integer> kept =
        IntStream.range(0, rows.getFirst().size())
            .filter(
                i ->
                    rows.stream()
                        .skip(1)
                        .anyMatch(row -> i < row.size() && !row.get(i).equals(ABSENT)))
            .boxed()
            .toList();
    return rows.stream()
        .map(row -> kept.stream().filter(i -> i < row.size()).map(row::get).toList())
        .toList();
  }

  private static String tabbed(List<Cell> row) {
    return row.stream().map(Cell::text).collect(Collectors.joining("\t"));
  }

  private static String padded(List<Cell> row, int[] widths, Output output) {
    StringBuilder lead = new StringBuilder();
    for (int i = 0; i < row.size() - 1; i++) {
      Cell cell = row.get(i);
      lead.append(Layout.pad(output.paint(cell.style(), cell.text()), widths[i])).append(GAP);
    }
    Cell last = row.getLast();
    return Layout.hang(output, lead.toString(), output.paint(last.style(), last.text()))
        .stripTrailing();
  }
}
