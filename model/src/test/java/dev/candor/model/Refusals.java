package dev.candor.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.candor.model.document.InvalidInput;
import java.util.function.Function;

/** How a reader turns a text down. */
final class Refusals {
  private Refusals() {}

  /** "LINE: cause". In the text, "\n" stands for a line break, so that a case fits in one row. */
  static String of(Function<String, ?> reader, String text) {
    InvalidInput fault =
        catchThrowableOfType(
            InvalidInput.class, () -> assertThat(reader.apply(text.replace("\\n", "\n"))).isNull());
    return fault.line() + ": " + fault.getMessage();
  }
}
