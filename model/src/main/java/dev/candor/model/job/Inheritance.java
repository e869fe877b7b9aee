package dev.candor.model.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;

/**
 * What a shell would hand on to a program: variables, umask and soft limits. It may hold secrets,
 * so it is no part of a {@link Job}, which only has its id.
 *
 * @param account the submitter's on their machine, of which HOME and USER speak
 * @param umask in octal
 * @param limits by their names in {@link #LIMITS}; {@link #UNLIMITED} or the kernel's own units
 * @param stdin whether the submitter will feed the task's stdin, through a step
 */
public record Inheritance(
    @Nullable String account,
    SortedMap<String, String> env,
    @Nullable String umask,
    SortedMap<String, Long> limits,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean stdin) {
  public static final long UNLIMITED = -1;

  /** As prlimit calls them. */
  public static final List<String> LIMITS =
      List.of("as", "core", "cpu", "data", "fsize", "memlock", "nofile", "nproc", "rss", "stack");

  /** Linux starts no program with a longer NAME=VALUE. */
  private static final int LONGEST_VARIABLE = (128 << 10) - 1;

  private static final int MOST_VARIABLES = 4_096;

  /** Candor's own, an outer job's, and those that describe only the submitter's session. */
  private static final Pattern LEFT_BEHIND =
      Pattern.compile(
          "(CANDOR|SLURM|SLURMD|SBATCH)_.*|HOSTNAME|PWD|OLDPWD|SHLVL|_|XDG_RUNTIME_DIR");

  private static final Pattern TOKEN = Pattern.compile("candor_(task:\\S+:)?\\p{XDigit}{48}");

  public Inheritance {
    env = Objects.requireNonNullElseGet(env, TreeMap::new);
    limits = Objects.requireNonNullElseGet(limits, TreeMap::new);
  }

  /** With nothing on stdin. */
  public Inheritance(
      @Nullable String account,
      SortedMap<String, String> env,
      @Nullable String umask,
      SortedMap<String, Long> limits) {
    this(account, env, umask, limits, false);
  }

  public Inheritance withStdin() {
    return new Inheritance(account, env, umask, limits, true);
  }

  /**
   * Reads its JSON, and leaves out what never goes along.
   *
   * @throws InvalidInput with the cause, which never quotes a value
   */
  public static Inheritance parse(String json) {
    Inheritance read;
    try {
      read =
          Json.MAPPER
              .readerFor(Inheritance.class)
              .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .readValue(json);
    } catch (JacksonException _) {
      read = null;
    }
    if (read == null) {
      throw invalid(
          "the first line must be a JSON object with any of account, env, umask, limits, stdin");
    }
    read.check();
    return read.without((name, value) -> !goesAlong(name, value));
  }

  private void check() {
    if (umask != null && !umask.matches("0?[0-7]{3}")) {
      throw invalid("a umask is written like 0022");
    }
    if (env.size() > MOST_VARIABLES) {
      throw invalid("more than the limit of " + MOST_VARIABLES + " variables");
    }
    limits.forEach(
        (name, value) -> {
          if (!LIMITS.contains(name) || value == null || value < UNLIMITED) {
            throw invalid(
                "each limit must be one of " + Words.list(LIMITS) + ", with a value of -1 or more");
          }
        });
    env.forEach(
        (name, value) -> {
          String pair = name + "=" + value;
          if (name.isEmpty()
              || name.contains("=")
              || value == null
              || pair.contains("\0")
              || !UTF_8.newEncoder().canEncode(pair)
              || pair.getBytes(UTF_8).length > LONGEST_VARIABLE) {
            throw invalid("no program can be given the variable " + Words.quote(name));
          }
        });
  }

  private static InvalidInput invalid(String cause) {
    return new InvalidInput(0, "inherit: " + cause);
  }

  /** Whether a variable of the submitter's is for the tasks too. */
  public static boolean goesAlong(String name, String value) {
    return !LEFT_BEHIND.matcher(name).matches() && !TOKEN.matcher(value).find();
  }

  /** Without the variables that pass the test, by name and value. */
  public Inheritance without(BiPredicate<String, String> unwanted) {
    SortedMap<String, String> rest = new TreeMap<>(env);
    rest.entrySet().removeIf(pair -> unwanted.test(pair.getKey(), pair.getValue()));
    return withEnv(rest);
  }

  public Inheritance withEnv(SortedMap<String, String> others) {
    return new Inheritance(account, others, umask, limits, stdin);
  }

  /** The first line of a submit's body. */
  public String line() {
    return Json.MAPPER.writeValueAsString(this) + "\n";
  }

  /** No value, since this may end up in a log. */
  @Override
  public String toString() {
    return "an inheritance of " + Words.count(env.size(), "variable");
  }

  /** Whether these variables hold a function that bash has exported. Debian's sh drops those. */
  public static boolean hasFunctions(Map<String, String> env) {
    return env.keySet().stream().anyMatch(name -> name.startsWith("BASH_FUNC_"));
  }
}
