package dev.candor.agent.step;

import dev.candor.agent.process.Exports;
import dev.candor.agent.process.Limits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the keeper is to do in an attempt. The account, folder and cgroup are those that it knows.
 */
public sealed interface StepOrder {
  String attempt();

  /**
   * Runs a command.
   *
   * @param main whether the task ends with it
   * @param mark a NAME=VALUE that only its processes have
   * @param columns of its terminal, or -1 for pipes
   */
  record Run(
      String attempt,
      boolean main,
      String mark,
      int columns,
      int rows,
      List<String> arguments,
      Exports environment,
      Limits limits)
      implements StepOrder {}

  /** Connects to a port on which the task listens. */
  record Forward(String attempt, int port) implements StepOrder {}

  /** Feeds the task's own stdin. */
  record Feed(String attempt) implements StepOrder {}

  default Frame frame() {
    List<@Nullable Object> words = new ArrayList<>();
    switch (this) {
      case Feed _ -> Collections.addAll(words, "feed", attempt());
      case Forward forward -> Collections.addAll(words, "forward", attempt(), forward.port);
      case Run run -> {
        Collections.addAll(
            words,
            "run",
            attempt(),
            run.main,
            run.mark,
            run.columns,
            run.rows,
            run.environment.script(),
            run.limits.umask());
        for (Collection<?> list :
            List.of(run.arguments, run.environment.unusual(), run.limits.soft().entrySet())) {
          words.add(list.size());
          words.addAll(list);
        }
      }
    }
    return Frame.of(Frame.Kind.OPEN, words.toArray());
  }

  static StepOrder of(Frame frame) {
    Iterator<String> words = frame.words().iterator();
    return switch (words.next()) {
      case "feed" -> new Feed(words.next());
      case "forward" -> new Forward(words.next(), Integer.parseInt(words.next()));
      default -> run(words);
    };
  }

  private static Run run(Iterator<String> words) {
    String attempt = words.next();
    boolean main = Boolean.parseBoolean(words.next());
    String mark = words.next();
    int columns = Integer.parseInt(words.next());
    int rows = Integer.parseInt(words.next());
    String script = words.next();
    String umask = words.next();
    List<String> arguments = list(words);
    Exports environment = new Exports(script, list(words));
    SortedMap<String, Long> soft = new TreeMap<>();
    list(words).stream()
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> soft.put(pair[0], Long.valueOf(pair[1])));
    return new Run(
        attempt,
        main,
        mark,
        columns,
        rows,
        arguments,
        environment,
        new Limits(umask.isEmpty() ? null : umask, soft));
  }

  private static List<String> list(Iterator<String> words) {
    return Stream.generate(words::next).limit(Integer.parseInt(words.next())).toList();
  }
}
