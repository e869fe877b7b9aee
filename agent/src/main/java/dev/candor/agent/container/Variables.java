package dev.candor.agent.container;

import dev.candor.agent.gpu.Gpus;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.model.text.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A container's variables, as a file. On the command line everyone could read them, and in the
 * client's own environment one like DOCKER_HOST or LD_PRELOAD would steer a process that is root.
 */
final class Variables {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.-]*");

  /** Docker's client fills these in from its own configuration, passwords and all. */
  static final List<String> PROXIES =
      Stream.of("HTTP", "HTTPS", "FTP", "ALL", "NO")
          .map(kind -> kind + "_PROXY")
          .flatMap(name -> Stream.of(name, name.toLowerCase(Locale.ROOT)))
          .toList();

  private Variables() {}

  static String fileText(ContainerTask task, Engine.Kind kind) throws LaunchFailure {
    SortedMap<String, String> variables = new TreeMap<>();
    variables.put("USER", task.account().name());
    variables.put("LOGNAME", task.account().name());
    if (!task.account().isRoot()) {
      variables.put("HOME", task.scratch().toString());
    }
    variables.putAll(task.variables());
    variables.putAll(Gpus.variablesInContainer(task.gpus().size()));
    // NVIDIA's hook hands out whatever this names, and CUDA's images set it to "all".
    boolean throughHook = kind == Engine.Kind.DOCKER && !task.gpus().isEmpty();
    variables.put("NVIDIA_VISIBLE_DEVICES", throughHook ? String.join(",", task.gpus()) : "void");

    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String name = variable.getKey();
      String value = variable.getValue();
      if (!NAME.matcher(name).matches()) {
        throw refusal(name, "a container takes only names of letters, digits and _ . -");
      }
      if (value.contains("\n") || value.contains("\r")) {
        throw refusal(name, "a container takes only values of one line");
      }
      text.append(name).append('=').append(value).append('\n');
    }
    return text.toString();
  }

  private static LaunchFailure refusal(String name, String rule) {
    return new LaunchFailure("cannot set the variable " + Words.quote(name) + ": " + rule);
  }
}
