package dev.candor.kubernetes.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StampedLinesTest {
  @TempDir Path folder;

  /**
   * Each answer is read by a server that has just started. "@N" stands for the stamp of second N.
   */
  private String copy(String... answers) throws IOException {
    for (String answer : answers) {
      String stamped = answer.replaceAll("@(\\d)", "2030-01-01T02:00:0$1.000000000+02:00");
      new StampedLines(LogFile.load(folder), false, () -> {})
          .copy(new ByteArrayInputStream(stamped.getBytes(StandardCharsets.UTF_8)));
    }
    return new String(LogFile.load(folder).read(0, 1_000).bytes(), StandardCharsets.UTF_8);
  }

  @Test
  void itGoesOnWhereverAnAnswerBrokeOff() throws IOException {
    String whole = "@1 one\n@2 same\n@2 same\n@0 late\n@3 \n@4 @ tail";
    for (int end = 0; end <= whole.length(); end++) {
      LogFile.load(Files.createDirectories(folder)).delete();
      Files.createDirectories(folder);

      assertThat(copy(whole.substring(0, end), whole, whole))
          .as("cut at %d", end)
          .isEqualTo("one\nsame\nsame\nlate\n\n@ tail");
    }
  }

  @Test
  void whatWasRotatedAwayUnreadIsSaidToBeMissing() throws IOException {
    assertThat(copy("@1 one\n", "@5 five\n", "@5 five\n@6 six\n").lines())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("one"),
            line -> assertThat(line).isEmpty(),
            line -> assertThat(line).contains("missing here"),
            line -> assertThat(line).isEqualTo("five"),
            line -> assertThat(line).isEqualTo("six"));
  }

  @Test
  void aKubeletsOwnWordsAreNoOutput() throws IOException {
    assertThat(
            copy("@1 one\nfailed to create fsnotify watcher", "unable to retrieve container logs"))
        .isEqualTo("one\n");
  }
}
