package dev.candor.cli.report;

import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.util.List;
import java.util.StringJoiner;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/** Rows as CSV, with exact numbers and no text that a spreadsheet would run. */
public final class Csv {
  private final StringJoiner lines = new StringJoiner("\n");

  /** Adds a line. Null gives an empty cell. */
  public Csv row(List<? extends @Nullable Object> cells) {
    lines.add(CSVFormat.RFC4180.format(cells.stream().map(Csv::cell).toArray()));
    return this;
  }

  public String text() {
    return lines.toString();
  }

  /** An apostrophe keeps a spreadsheet from running text as a formula. */
  private static String cell(@Nullable Object value) {
    return switch (value) {
      case null -> "";
      case Double number -> cell(BigDecimal.valueOf(number));
      case BigDecimal number -> number.stripTrailingZeros().toPlainString();
      default -> Words.printable(value.toString()).replaceFirst("^(?=\\s*[=+@-])", "'");
    };
  }
}
