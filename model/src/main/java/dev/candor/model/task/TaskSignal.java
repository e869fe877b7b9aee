package dev.candor.model.task;

import dev.candor.model.text.Words;
import java.util.Arrays;
import java.util.Locale;

/** The signals that a user may send, with their numbers on Linux. */
public enum TaskSignal {
  HUP(1),
  INT(2),
  QUIT(3),
  ABRT(6),
  KILL(9),
  USR1(10),
  USR2(12),
  PIPE(13),
  ALRM(14),
  TERM(15),
  CONT(18),
  STOP(19),
  TSTP(20),
  URG(23),
  XCPU(24),
  WINCH(28);

  private final int number;

  TaskSignal(int number) {
    this.number = number;
  }

  public int number() {
    return number;
  }

  /**
   * Reads "USR1", "sigusr1" or "10".
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static TaskSignal parse(String text) {
    String word = text.strip().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
    return Arrays.stream(values())
        .filter(
            signal -> signal.name().equals(word) || Integer.toString(signal.number).equals(word))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s is not among the signals %s"
                        .formatted(
                            Words.quote(text),
                            Words.list(Arrays.stream(values()).map(Enum::name).toList()))));
  }
}
