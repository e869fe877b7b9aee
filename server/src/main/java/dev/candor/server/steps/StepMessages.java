package dev.candor.server.steps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.candor.model.step.StepMessage;
import dev.candor.model.text.Json;
import java.util.Collection;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** Reads a client's message and checks it, before it can reach an agent. */
final class StepMessages {
  private static final int LARGEST_NUMBER = 65_535;

  private StepMessages() {}

  /** Throws IllegalArgumentException with a sentence for the client. */
  static StepMessage parse(String text) {
    StepMessage message;
    try {
      message = Json.MAPPER.readValue(text, StepMessage.class);
    } catch (JacksonException _) {
      message = null;
    }
    switch (message) {
      case StepMessage.Open open -> check(open);
      case StepMessage.Resize size -> check(size);
      case StepMessage.Signal signal ->
          require(signal.signal() != null, "a signal message must name the signal");
      case StepMessage.Eof _, StepMessage.Alive _ -> {}
      case null, default ->
          throw new IllegalArgumentException(
              "a text message must be JSON, with the type open, eof, signal, resize or alive");
    }
    return requireNonNull(message);
  }

  private static void check(StepMessage.Open open) {
    require(open.kind() != null, "an open message must give the step's kind");
    require(
        open.kind().runsCommand() != open.command().isEmpty(),
        "a step of kind exec or main needs a command, and no other kind may have one");
    require(
        Stream.of(open.command(), open.env().keySet(), open.env().values())
            .flatMap(Collection::stream)
            .allMatch(
                word -> word != null && !word.contains("\0") && UTF_8.newEncoder().canEncode(word)),
        "a command's words and variables must be text with no NUL");
    require(
        open.env().keySet().stream()
            .allMatch(name -> open.kind().runsCommand() && name.matches("(?!CANDOR_)[^=]+")),
        "only a command may have variables, and their names must not contain = or start with CANDOR_");
    require(
        (open.kind() == StepMessage.Kind.FORWARD) == (open.port() != 0)
            && open.port() >= 0
            && open.port() <= LARGEST_NUMBER,
        "a forward needs a port from 1 to 65535, and no other step may have one");
    require(
        open.term() == null || open.term().matches("[\\w.+-]{1,64}"),
        "term is not the name of a terminal");
    if (open.terminal() != null) {
      require(open.kind().runsCommand(), "only a command may have a terminal");
      check(open.terminal());
    }
  }

  private static void check(StepMessage.Resize size) {
    require(
        Math.min(size.columns(), size.rows()) >= 0
            && Math.max(size.columns(), size.rows()) <= LARGEST_NUMBER,
        "a terminal must have from 0 to 65535 columns and rows");
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw new IllegalArgumentException(rule);
    }
  }
}
