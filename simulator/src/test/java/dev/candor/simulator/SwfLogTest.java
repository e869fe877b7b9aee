package dev.candor.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.attempt.Termination;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedJob;
import dev.candor.simulator.scenario.SwfLog;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SwfLogTest {
  private static final String LOG =
      """
      ; Computer: a made-up machine
      ; MaxNodes: 2
      ; MaxProcs: 4
      ;
         1    0  9  100  3    -1 -1  4  200 -1  1  7 1 -1 -1 -1 -1 -1
         2   10  9   50  2  12.5 -1 -1   -1 -1  1  8 1 -1 -1 -1 -1 -1
         3   20  9    0  1    -1 -1  1   60 -1  5  8 1 -1 -1 -1 -1 -1
         4   30  9   10 -1    -1 -1 -1   60 -1  5  8 1 -1 -1 -1 -1 -1
         5   40  9   90  1    -1 -1  1   60 -1  0 -1 1 -1 -1 -1 -1 -1
      """;

  @TempDir Path folder;

  @Test
  void takesSizeUserAndLimitFromTheRightFieldsAndCountsSkippedRows() throws IOException {
    Scenario scenario = read(LOG);

    assertThat(scenario.nodes())
        .extracting(NodeSpec::resources)
        .containsExactly(Resources.parse("cpu=4"));
    assertThat(scenario.jobs())
        .extracting(
            SimulatedJob::user,
            job -> job.spec().group(0).resources().toString(),
            job -> job.spec().group(0).timeLimit().toSeconds())
        .containsExactly(
            tuple("7", "cpu 4", 200L), tuple("8", "cpu 2", 50L), tuple("unknown", "cpu 1", 60L));
    Report report = Played.of(scenario).report();
    assertThat(report)
        .extracting(Report::jobs, Report::skipped, Report::maxWaitSeconds)
        .containsExactly(3, 2, 90.0);
    assertThat(report.terminations())
        .containsOnly(entry(Termination.SUCCEEDED, 2L), entry(Termination.TIMED_OUT, 1L));
  }

  @Test
  void zippedOrSavedOnWindowsItMeansTheSame() throws IOException {
    Path zipped = folder.resolve("LOG.SWF.GZ");
    try (OutputStream output = new GZIPOutputStream(Files.newOutputStream(zipped))) {
      output.write(
          ("\uFEFF" + LOG.replace("\n", " \r\n").replace("  9 ", "\t9\t") + "\r\n")
              .getBytes(StandardCharsets.UTF_8));
    }

    assertThat(SwfLog.hasItsName(zipped)).isTrue();
    assertThat(SwfLog.read(zipped)).isEqualTo(read(LOG));
  }

  @Test
  void aBadRowIsReportedWithItsLine() {
    assertThat(refusal(LOG.replace("12.5", "12,5")))
        .isEqualTo("log:6: field 6 is \"12,5\", which is not a number of at most 11 digits");
    assertThat(refusal(LOG + "6 50 1"))
        .isEqualTo("log:10: a row has 18 fields with blanks between them, and this one has 3");
    assertThat(refusal(LOG.replace("Max", "Most")))
        .startsWith("log: the header does not give the machine's size");
  }

  private String refusal(String text) {
    return catchThrowableOfType(InvalidInput.class, () -> read(text)).in("log");
  }

  private Scenario read(String text) throws IOException {
    return SwfLog.read(Files.writeString(folder.resolve("log.swf"), text));
  }
}
