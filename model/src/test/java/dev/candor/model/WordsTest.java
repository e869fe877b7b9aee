package dev.candor.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.text.Words;
import org.junit.jupiter.api.Test;

class WordsTest {
  @Test
  void aTextIsCutBetweenCharacters() {
    assertThat(Words.clip("a🙂b", 2, "...")).isEqualTo("a...");
    assertThat(Words.clip("a🙂b", 3, "...")).isEqualTo("a🙂...");
    assertThat(Words.clip("a🙂b", 4, "...")).isEqualTo("a🙂b");
    assertThat(Words.quote("x" + "🙂".repeat(40))).isEqualTo("\"x" + "🙂".repeat(29) + "...\"");
  }

  @Test
  void halfACharacterIsShownByItsNumber() {
    assertThat(Words.printable("🙂" + "🙂".charAt(0))).isEqualTo("🙂\\ud83d");
  }
}
