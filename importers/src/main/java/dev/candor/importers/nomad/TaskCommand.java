package dev.candor.importers.nomad;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Shell;
import dev.candor.importers.source.Setting;
import dev.candor.model.document.Value;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A task's program, variables and files. What is known now is filled in now; only a task that needs
 * more gets a few lines of shell in front.
 */
final class TaskCommand {
  /** Fails the launch with its own name, until someone replaces it. */
  private static final String UNKNOWN_PROGRAM = "COMMAND-OF-THE-IMAGE";

  /** Nomad looks for the program among the task's own files first, and makes it executable. */
  private static final String FIND_PROGRAM =
"""
for nomad_file in "./local/$nomad_program" "./${nomad_program#"$CANDOR_SCRATCH"}"; do
  if [ -f "$nomad_file" ]; then chmod a+rx "$nomad_file"; nomad_program=$nomad_file; break; fi
done""";

  private static final int MOST_FILLED_IN = 1 << 20;
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([\\w.-]+)}");
  private static final Pattern FOR_A_SHELL = Pattern.compile("\\$(NOMAD_\\w+)");
  private static final Pattern NOMADS_OWN = Pattern.compile("(NOMAD_|attr\\.|node\\.|meta\\.).*");
  private static final SortedMap<String, String> AT_START =
      new TreeMap<>(
          Map.of(
              "NOMAD_ALLOC_INDEX", "${CANDOR_GROUP_TASK:-$CANDOR_TASK}",
              "NOMAD_ALLOC_ID", "$CANDOR_JOB.$CANDOR_TASK.$CANDOR_ATTEMPT",
              "NOMAD_ALLOC_DIR", "$CANDOR_SCRATCH/alloc",
              "NOMAD_TASK_DIR", "$CANDOR_SCRATCH/local",
              "NOMAD_SECRETS_DIR", "$CANDOR_SCRATCH/secrets"));

  private final NomadTask source;
  private final Setting config;
  private final SortedMap<String, String> env = new TreeMap<>();

  /** Variables that the shell sets, since their values are known only at the start. */
  private final Set<String> late = new HashSet<>(AT_START.keySet());

  private final List<String> exports = new ArrayList<>();
  private long filledIn;
  private int templates;

  TaskCommand(NomadTask source) {
    this.source = source;
    this.config = source.task().require("Config");
  }

  Entries keys() {
    readVariables();
    Entries keys = new Entries();
    Setting driver = source.task().require("Driver");
    boolean container = driver.text().matches("docker|podman");
    if (container) {
      keys.put("image", filled(config.require("image")).replaceFirst("^docker://", ""));
    }
    List<String> words = words(driver, container);
    List<String> files =
        source.task().items("Templates").stream().flatMap(each -> file(each).stream()).toList();
    String mentions =
        String.join("\n", words)
            + exports
            + env.entrySet().stream()
                .filter(pair -> pair.getKey().startsWith("NOMAD_TEMPLATE_"))
                .map(Map.Entry::getValue)
                .toList()
            + files;
    FOR_A_SHELL
        .matcher(mentions)
        .results()
        .map(match -> match.group(1))
        .filter(name -> !env.containsKey(name) && !late.contains(name))
        .forEach(name -> config.approximate("$" + name + " is not set"));
    boolean folders =
        !files.isEmpty() || Pattern.compile("NOMAD_\\w+_DIR").matcher(mentions).find();
    // A program may read its index unasked, but an image may have no shell.
    boolean shell =
        folders || mentions.contains("NOMAD_ALLOC_") || (source.count() > 1 && !container);
    Entries variables = new Entries();
    env.forEach(variables::put);
    return keys.put("command", shell ? script(words, files, folders, container) : words)
        .put("env", variables);
  }

  private void readVariables() {
    env.put("NOMAD_JOB_NAME", source.jobName());
    env.put("NOMAD_GROUP_NAME", source.groupName());
    env.put("NOMAD_TASK_NAME", source.taskName());
    for (Setting layer : source.layers()) {
      for (Setting meta : layer.members("Meta")) {
        String key = meta.key().replaceAll("\\W", "_");
        String value = filled(meta);
        references(value).forEach(name -> noteUnfilled(meta, name));
        env.put("NOMAD_META_" + key, value);
        env.put("NOMAD_META_" + key.toUpperCase(Locale.ROOT), value);
      }
    }
    for (Setting variable : source.task().members("Env")) {
      String value = filled(variable);
      boolean exported =
          variable.key().matches("[A-Za-z_]\\w*")
              && (AT_START.keySet().stream().anyMatch(value::contains)
                  || references(value).anyMatch(late::contains));
      references(value)
          .filter(name -> !exported || !late.contains(name))
          .forEach(name -> noteUnfilled(variable, name));
      if (exported) {
        exports.add("export " + variable.key() + "=" + word(value));
        late.add(variable.key());
      } else {
        env.put(variable.key(), value);
      }
    }
  }

  private List<String> words(Setting driver, boolean container) {
    List<String> words = new ArrayList<>();
    if (container) {
      words.addAll(list("entrypoint"));
      words.addAll(list("command"));
      if (words.isEmpty()) {
        config.approximateDefault(
            "command",
            "Candor does not run an image's own command; write it in place of " + UNKNOWN_PROGRAM);
        words.add(UNKNOWN_PROGRAM);
      } else if (config.items("entrypoint").isEmpty()) {
        config
            .require("command")
            .approximate("it replaces the image's entry point; if there is one, write it in front");
      }
    } else if (driver.text().equals("java")) {
      words.add("java");
      words.addAll(list("jvm_options"));
      config.get("class_path").ifPresent(path -> Collections.addAll(words, "-cp", filled(path)));
      words.addAll(
          config.get("class").isPresent()
              ? list("class")
              : List.of("-jar", filled(config.require("jar_path"))));
    } else if (driver.text().matches("exec2?|raw_exec")) {
      words.add(filled(config.require("command")));
    } else {
      throw driver.invalid(
          Words.quote(driver.text())
              + " cannot be imported; exec, raw_exec, java, docker and podman can");
    }
    if (!container && !driver.text().equals("raw_exec")) {
      driver.approximate("the task sees all of the node's files and processes");
    }
    words.addAll(list("args"));
    return words;
  }

  private List<String> list(String key) {
    return config.items(key).stream().map(this::filled).toList();
  }

  /** The line of shell that writes a template which has nothing to render. */
  private Optional<String> file(Setting template) {
    String text = template.get("EmbeddedTmpl").map(each -> each.take().text()).orElse("");
    String opening =
        template.get("LeftDelim").map(Setting::text).filter(mark -> !mark.isEmpty()).orElse("{{");
    if (text.isEmpty()
        || text.contains(opening)
        || template.get("Envvars").map(Setting::truth).orElse(false)) {
      template.drop("Candor renders no templates; only a file of fixed text is written");
      return Optional.empty();
    }
    // Nomad keeps even an absolute path inside the task's folder, beside which lies alloc.
    String path = filled(template.require("DestPath")).replaceFirst("^/+|^\\.\\./(?=alloc/)", "");
    if (("/" + path + "/").contains("/../")) {
      template.drop("its destination has .. in it, and could lie outside the scratch folder");
      return Optional.empty();
    }
    // Its other keys say what to do when the text changes, and this text never does.
    Stream.of(
            "ChangeMode",
            "ChangeSignal",
            "ChangeScript",
            "Splay",
            "Wait",
            "Once",
            "ErrMissingKey",
            "RightDelim")
        .forEach(key -> template.get(key).ifPresent(Setting::take));
    NomadImport.acceptUnset(template, "SourcePath", "VaultGrace");
    template.approximate("the command writes it into the task's scratch folder");
    // As a variable, since everyone can read a command line; on one line, since a container takes
    // no more.
    String variable = "NOMAD_TEMPLATE_" + ++templates;
    env.put(variable, text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r"));
    return Optional.of(
        "nomad_file=%s; mkdir -p -- \"$(dirname -- \"$nomad_file\")\"; printf %%b \"$%s\" >\"$nomad_file\"; unset %<s; chmod -- %s \"$nomad_file\""
            .formatted(
                word(path),
                variable,
                Shell.quote(
                    template
                        .get("Perms")
                        .map(Setting::text)
                        .filter(mode -> !mode.isEmpty())
                        .orElse("0644"))));
  }

  private String script(
      List<String> words, List<String> files, boolean folders, boolean container) {
    List<String> lines = new ArrayList<>(List.of("set -e"));
    AT_START.forEach(
        (name, value) -> {
          if (folders || !name.endsWith("_DIR")) {
            lines.add("export " + name + "=\"" + value + "\"");
          }
        });
    if (folders) {
      lines.add(
          "mkdir -p \"$NOMAD_ALLOC_DIR\" \"$NOMAD_TASK_DIR\" \"$NOMAD_SECRETS_DIR\"; cd \"$CANDOR_SCRATCH\"");
    }
    lines.addAll(exports);
    lines.addAll(files);
    List<String> command = new ArrayList<>(words.stream().map(this::word).toList());
    if (!files.isEmpty() && !container) {
      lines.add("nomad_program=" + command.set(0, "\"$nomad_program\""));
      lines.add(FIND_PROGRAM);
    }
    lines.add("exec " + String.join(" ", command));
    return String.join("\n", lines) + "\n";
  }

  /** Takes the text, with the variables that are known by now filled in. */
  private String filled(Setting setting) {
    String text = setting.peek() instanceof Value.Empty ? "" : setting.take().text();
    return REFERENCE
        .matcher(text)
        .replaceAll(
            match -> {
              String name = match.group(1);
              if (!env.containsKey(name)
                  && !late.contains(name)
                  && NOMADS_OWN.matcher(name).matches()) {
                noteUnfilled(setting, name);
              }
              String value = env.getOrDefault(name, match.group());
              filledIn += value.length();
              if (filledIn > MOST_FILLED_IN) {
                throw setting.invalid("variables expand to more than the limit of 1 MiB");
              }
              return Matcher.quoteReplacement(value);
            });
  }

  private static Stream<String> references(String text) {
    return REFERENCE.matcher(text).results().map(match -> match.group(1));
  }

  private static void noteUnfilled(Setting setting, String name) {
    setting.approximate("${" + name + "} stays as written, since Candor has no value for it");
  }

  private String word(String text) {
    return Shell.fill(
        text,
        REFERENCE,
        match ->
            late.contains(match.group(1))
                ? "\"" + match.group() + "\""
                : Shell.quote(match.group()));
  }
}
