package dev.candor.bench.report;

import dev.candor.bench.rig.Host;
import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Table;
import dev.candor.model.text.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** A benchmark's results, and the machine they are from. A command holds one as a mixin. */
public final class Report {
  private static final int TARGET_MISSED = 3;

  private final Map<String, String> setting = new LinkedHashMap<>(Host.describe());
  private final List<Figure> figures = new ArrayList<>();

  @Option(names = "--json", description = "Print the results as JSON.")
  private boolean json;

  /** Says on stderr what is going on. */
  public static void progress(String text) {
    System.err.println(text);
  }

  /** Notes something that the figures depend on, such as a version or a size. */
  public void note(String name, Object value) {
    setting.put(name, value.toString());
  }

  public void add(Figure figure) {
    figures.add(figure);
  }

  /** Prints the results on stdout, and gives the command's exit code. */
  public int print() {
    return print(new Output(System.out, 0, false));
  }

  int print(Output output) {
    if (json) {
      output.line(
          Json.MAPPER
              .writerWithDefaultPrettyPrinter()
              .writeValueAsString(new TreeMap<>(Map.of("setting", setting, "figures", figures))));
    } else {
      Table notes = new Table();
      setting.forEach(notes::field);
      notes.print(output);
      output.line("");
      Table table = Table.aligned("FIGURE", "MEASURED", "AGAINST", "RATIO", "TARGET", "RESULT");
      figures.forEach(figure -> addRow(table, figure));
      table.print(output);
    }
    return figures.stream().anyMatch(figure -> Boolean.FALSE.equals(figure.holds()))
        ? TARGET_MISSED
        : ExitCode.OK;
  }

  private static void addRow(Table table, Figure figure) {
    Figure.Baseline baseline = figure.baseline();
    Double ratio = figure.ratio();
    Target target = figure.target();
    Boolean holds = figure.holds();
    table.row(
        figure.name(),
        Figure.rounded(figure.value()) + " " + figure.unit(),
        baseline == null ? null : baseline.name() + ": " + Figure.rounded(baseline.value()),
        ratio == null ? null : Figure.rounded(ratio),
        target == null ? null : target.inWords(),
        holds == null ? null : holds ? "holds" : "MISSED");
  }
}
