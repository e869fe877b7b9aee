package dev.candor.cli.terminal;

/** How text looks on a terminal with colour. */
public enum Style {
  PLAIN(""),
  BOLD("1"),
  DIM("2"),
  RED("31"),
  GREEN("32"),
  YELLOW("33"),
  MAGENTA("35"),
  CYAN("36");

  private final String code;

  Style(String code) {
    this.code = code;
  }

  /** A table's cell in this style. */
  public Table.Cell of(String text) {
    return new Table.Cell(text, this);
  }

  String apply(String text) {
    return this == PLAIN || text.isEmpty() ? text : "\033[" + code + "m" + text + "\033[0m";
  }
}
