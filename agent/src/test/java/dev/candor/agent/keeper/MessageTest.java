package dev.candor.agent.keeper;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"", " .", "a=b+c", "%", "%20", "%250A", "x\r\ny\n", "\0\t\u0085\u2028", "é😀"})
  void anyTextCrossesOnOneLine(String text) {
    String line =
        new KeeperMessage(KeeperMessage.Kind.START).with("a", text).with("a", "next").line();

    assertThat(line.lines()).hasSize(1);
    assertThat(KeeperMessage.parse(line).orElseThrow().all("a")).containsExactly(text, "next");
  }

  @Test
  void noTornLinePassesForAMessage() {
    String line =
        new KeeperMessage(KeeperMessage.Kind.ENDED)
            .with("stderr", "a . b .")
            .with("code", 1)
            .line();

    for (int length = 0; length < line.length(); length++) {
      assertThat(KeeperMessage.parse(line.substring(0, length))).isEmpty();
    }
  }
}
