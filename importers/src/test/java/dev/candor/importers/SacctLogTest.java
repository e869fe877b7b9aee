package dev.candor.importers;

import static dev.candor.importers.Trials.assertRefused;
import static dev.candor.importers.Trials.fixture;
import static dev.candor.importers.Trials.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.importers.slurm.PastSlurmJob;
import dev.candor.importers.slurm.SacctLog;
import dev.candor.model.resource.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SacctLogTest {
  private final SacctLog log = SacctLog.parse(fixture("sacct.txt"));

  @Test
  void readsJobsThatRanAndPassesOverSteps() {
    assertThat(log.jobs())
        .map(
            job ->
                "%s %s waited %s ran %s of %s on %s: %s%s"
                    .formatted(
                        job.id(),
                        job.user(),
                        job.started() - job.ready(),
                        job.ran(),
                        job.timeLimit(),
                        job.nodes(),
                        job.resources(),
                        job.failed() ? "!" : ""))
        .containsExactly(
            "7 ann waited 0 ran 86400 of PT48H on 2: cpu 8, memory 16 GiB",
            "8_1 bob waited 600 ran 600 of null on 1: cpu 2, gpu 1, memory 500 MiB!",
            "9 bob waited 0 ran 300 of null on 1: cpu 9");
    assertThat(log.skipped()).isOne();
  }

  @Test
  void thePeakCountsAnEndBeforeAStartOfTheSameSecond() {
    assertThat(log.peak()).isEqualTo(Resources.parse("cpu=10,gpu=1,memory=16884Mi"));
  }

  @Test
  void outputsThatOverlapMayFollowEachOther() {
    assertThat(SacctLog.parse(fixture("sacct.txt").repeat(2)).jobs()).hasSize(3);
  }

  @Test
  void aRowThatStartsLikeTheHeadingsIsARow() {
    String text = "User|JobID|Submit|Start|Elapsed|NCPUS\nuser|5|1772355600|1772355660|01:00|2";
    assertThat(SacctLog.parse(text).jobs()).map(PastSlurmJob::user).containsExactly("user");
  }

  @Test
  void olderColumnsWillDo() {
    PastSlurmJob job =
        SacctLog.parse(
                "JobIDRaw|Submit|Start|End|NCPUS|ReqMem|TimelimitRaw|\n5|1772355600|1772355660|1772355700|2K|2Gc|90|")
            .jobs()
            .getFirst();
    assertThat(job.ran()).isEqualTo(40);
    assertThat(job.timeLimit()).hasMinutes(90);
    assertThat(job.resources()).isEqualTo(Resources.parse("cpu=2048,memory=4Ti"));
  }

  @Test
  void aQuestionMarkIsAnUnknownAmount() {
    String text = "JobID|Submit|Start|Elapsed|NCPUS|ReqMem\n5|1772355600|1772355660|01:00|2|?";
    assertThat(SacctLog.parse(text).peak()).isEqualTo(Resources.parse("cpu=2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"       JobID    JobName\n------------ ----------", "User,JobID,Start"})
  void anotherFormOfOutputIsKnownAndGetsAdvice(String text) {
    assertThat(SacctLog.isOne(text)).isTrue();
    assertThat(SacctLog.isOne("# " + text.strip())).isFalse();
    assertRefused(
        () -> SacctLog.parse(text), "there is no | between the headings; make the file with");
  }

  @Test
  void refusesWithTheCause() {
    assertRefused(
        () -> SacctLog.parse("JobID|JobName|AllocCPUS\n1|a|2"),
        "no column is headed Submit, Start, Elapsed; make the file with: sacct ");
    assertRefused(
        () -> SacctLog.parse(fixture("sacct.txt") + "10|cut"), "file:7: this row has 2 fields");
    assertRefused(
        () -> SacctLog.parse(fixture("sacct.txt").replace("2026-03-02T", "03/02 ")),
        "file:6: Start: \"03/02 09:00:00\" is not a time");
  }
}
