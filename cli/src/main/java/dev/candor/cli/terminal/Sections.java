package dev.candor.cli.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A page of labelled sections. The labels line up, and each section has columns of its own. */
public final class Sections {
  private static final int LABEL_WIDTH = 8;

  private final List<Table> tables = new ArrayList<>();
  private String label = "";

  /** Opens a section, which is left out if it gets no rows. */
  public Sections section(String name) {
    tables.add(new Table());
    label = name;
    return this;
  }

  /** Adds a row to the open section; see {@link Table#row}. */
  public Sections row(@Nullable Object... cells) {
    List<@Nullable Object> row = new ArrayList<>();
    row.add(Style.DIM.of(Layout.pad(label, LABEL_WIDTH)));
    row.addAll(Arrays.asList(cells));
    tables.getLast().row(row.toArray());
    label = "";
    return this;
  }

  /** Adds a section of one row, unless the value is null. */
  public Sections field(String name, @Nullable Object value) {
    return value == null ? this : section(name).row(value);
  }

  public String text(Output output) {
    return tables.stream()
        .map(table -> table.text(output))
        .filter(text -> !text.isEmpty())
        .collect(Collectors.joining("\n"));
  }
}
