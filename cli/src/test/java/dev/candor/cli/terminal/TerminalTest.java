package dev.candor.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class TerminalTest {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  private String shown(Table table, int columns, boolean colour) {
    bytes.reset();
    table.print(new Output(bytes, columns, colour));
    return bytes.toString(UTF_8);
  }

  @Test
  void aTableIsAlignedOnATerminalAndTabbedInAPipe() {
    Table table =
        new Table("NAME", "POOL", "WHY")
            .row("日本", null, "queue lab is at its limit: memory 3 GiB of 4 GiB")
            .row(Style.RED.of("abcde"), null, null);
    assertThat(shown(table, 40, false))
        .isEqualTo(
            """
        NAME   WHY
        日本   queue lab is at its limit: memory
               3 GiB of 4 GiB
        abcde  -
        """);
    assertThat(shown(table, 20, false)).contains("日本\n    queue lab is at\n    its limit:");
    assertThat(shown(table, 40, true)).contains("\033[31mabcde\033[0m  ");
    assertThat(shown(table, 0, true))
        .isEqualTo(
            "NAME\tPOOL\tWHY\n日本\t-\tqueue lab is at its limit: memory 3 GiB of 4 GiB\nabcde\t-\t-\n");
  }

  @Test
  void aCellCannotSteerTheTerminalOrAddARow() {
    assertThat(shown(new Table("A").row("\033[2J\tx\ny"), 0, false))
        .isEqualTo("A\n\\u001b[2J\\u0009x\\u000ay\n");
  }

  @Test
  void theBarMakesWayForEitherStreamAndSparesAnUnfinishedLine() {
    Output out = new Output(bytes, 80, false);
    Output err = out.beside(bytes, 80);
    ProgressBar bar = new ProgressBar(err);
    bar.show(0.5, "half");
    out.write("begun".getBytes(UTF_8));
    bar.show(0.75, "more");
    err.line("remark");
    assertThat(bytes.toString(UTF_8))
        .contains("█".repeat(10) + "░".repeat(10) + " half")
        .endsWith("\r\033[Kbegun\nremark\n");
  }

  @Test
  void aPipeGetsNoBar() {
    try (ProgressBar bar = new ProgressBar(new Output(bytes, 0, true))) {
      bar.show(0.5, "half");
    }
    assertThat(bytes.size()).isZero();
  }
}
