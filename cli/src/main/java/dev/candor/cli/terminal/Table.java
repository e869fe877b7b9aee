package dev.candor.cli.terminal;

import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are aligned on a terminal, where the last column wraps, and are tab-separated in a
 * pipe. Every cell is made printable.
 */
public final class Table {
  private static final String GAP = "  ";

  /** Text with a style. */
  public record Cell(String text, Style style) {}

  private final boolean headed;
  private final List<List<Cell>> rows = new ArrayList<>();

  /** With no headings it is a list for people to read, and so is aligned in a pipe too. */
  public Table(String... headings) {
    headed = headings.length > 0;
    if (headed) {
      rows.add(Arrays.stream(headings).map(Style.BOLD::of).toList());
    }
  }

  /** Adds a row of {@link Cell}s, or of anything else as its text. Null shows as a dash. */
  public Table row(@Nullable Object... cells) {
    List<Cell> row = new ArrayList<>();
    for (Object value : cells) {
      Cell cell =
          switch (value) {
            case null -> Style.DIM.of("-");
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

  public void print(Output output) {
    if (rows.isEmpty()) {
      return;
    }
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElseThrow()];
    for (List<Cell> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], Layout.width(row.get(i).text()));
      }
    }
    boolean tabs = headed && !output.isTerminal();
    output.line(
        rows.stream()
            .map(row -> tabs ? tabbed(row) : aligned(row, widths, output))
            .collect(Collectors.joining("\n")));
  }

  private static String tabbed(List<Cell> row) {
    return row.stream().map(Cell::text).collect(Collectors.joining("\t"));
  }

  private static String aligned(List<Cell> row, int[] widths, Output output) {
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
