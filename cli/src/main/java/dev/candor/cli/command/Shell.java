package dev.candor.cli.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.model.job.Inheritance;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the shell that started this process handed on to it. */
public final class Shell {

  /** The rows of /proc/self/limits, and prlimit's names for them. */
  private static final Map<String, String> LIMITS =
      Map.of(
          "Max address space",
          "as",
          "Max core file size",
          "core",
          "Max cpu time",
          "cpu",
          "Max data size",
          "data",
          "Max file size",
          "fsize",
          "Max locked memory",
          "memlock",
          "Max open files",
          "nofile",
          "Max processes",
          "nproc",
          "Max resident set",
          "rss",
          "Max stack size",
          "stack");

  private Shell() {}

  /**
   * The launcher is a script of sh, which drops exported functions and has variables of its own, so
   * it passes on a copy of what it was given.
   */
  static Map<String, String> variables() {
    String copy = String.join("", lines(System.getProperty("candor.environ")));
    return copy.isEmpty() ? System.getenv() : variables(Base64.getDecoder().decode(copy));
  }

  /** From the form that /proc has them in. */
  public static Map<String, String> variables(byte[] environ) {
    Map<String, String> variables = new HashMap<>();
    for (String pair : new String(environ, UTF_8).split("\0", -1)) {
      int sign = pair.indexOf('=');
      if (sign > 0) {
        variables.putIfAbsent(pair.substring(0, sign), pair.substring(sign + 1));
      }
    }
    return variables;
  }

  /** In octal. Only Linux tells. */
  public static @Nullable String umask() {
    return lines("/proc/self/status").stream()
        .filter(line -> line.startsWith("Umask:"))
        .map(line -> line.substring("Umask:".length()).strip())
        .findFirst()
        .orElse(null);
  }

  /** As in an {@link Inheritance}. Only Linux tells. */
  public static SortedMap<String, Long> softLimits() {
    SortedMap<String, Long> limits = new TreeMap<>();
    for (String line : lines("/proc/self/limits")) {
      String[] cells = line.split(" {2,}", -1);
      String name = LIMITS.get(cells[0]);
      if (name != null) {
        String soft = cells[1].split(" ", -1)[0];
        limits.put(name, soft.matches("\\d{1,18}") ? Long.parseLong(soft) : Inheritance.UNLIMITED);
      }
    }
    return limits;
  }

  /** Java reads a byte that is not UTF-8 as U+FFFD, and has no way to pass the byte on. */
  public static boolean isMangled(String text) {
    return text.indexOf(0xfffd) >= 0;
  }

  /** The middle of a sentence on such a text. */
  public static String mangled(String text) {
    return Words.quote(text.replace((char) 0xfffd, '?'))
        + " has a byte that is not UTF-8, or the U+FFFD that stands for one";
  }

  private static List<String> lines(@Nullable String file) {
    if (file == null || Files.notExists(Path.of(file))) {
      return List.of();
    }
    try {
      return Files.readAllLines(Path.of(file), ISO_8859_1);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
