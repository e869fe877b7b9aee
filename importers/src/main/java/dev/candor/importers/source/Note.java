package dev.candor.importers.source;

import dev.candor.model.text.Words;

/**
 * A setting that did not come over as it was.
 *
 * @param file empty for the file that was named; else one that lies beside it
 * @param line 0 if the setting is a default, and so stands nowhere
 */
public record Note(String file, int line, String setting, Fate fate, String remark) {
  /** What became of it. */
  public enum Fate {
    APPROXIMATED,
    DROPPED
  }

  /** "queues.yaml:12: parent: approximated: how". */
  public String in(String named) {
    String verdict =
        switch (fate) {
          case APPROXIMATED -> "approximated";
          case DROPPED -> "not carried over";
        };
    return Words.printable(
        "%s%s: %s: %s: %s"
            .formatted(
                file.isEmpty() ? named : file,
                line > 0 ? ":" + line : "",
                setting,
                verdict,
                remark));
  }
}
