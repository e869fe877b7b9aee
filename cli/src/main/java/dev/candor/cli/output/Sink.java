package dev.candor.cli.output;

/** Where one stream of one attempt goes. */
public interface Sink {
  void accept(byte[] bytes);

  /** No more will come, or what comes next does not follow on. */
  default void end() {}
}
