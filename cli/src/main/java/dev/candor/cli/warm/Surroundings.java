package dev.candor.cli.warm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a JVM takes from its process and cannot change for one command: its rights, its view of the
 * machine, its limits, its time zone and its language. A warm JVM serves only callers that have the
 * same, so a job inherits the caller's umask and limits when it inherits the JVM's.
 */
record Surroundings(Map<String, String> facts) {
  private static final Pattern STATUS =
      Pattern.compile("(Umask|Uid|Gid|Groups|Cap\\w+|NoNewPrivs|Seccomp\\w*):");

  /** The session stands for its keyrings, and attr for a security module's label. */
  private static final List<String> FILES =
      List.of("cgroup", "limits", "sessionid", "attr/current");

  private static final List<String> LINKS =
      List.of("root", "ns/mnt", "ns/net", "ns/pid", "ns/user", "ns/uts", "ns/time", "ns/cgroup");

  /** Those that the JVM or the C library reads by itself. */
  private static final Pattern VARIABLES =
      Pattern.compile(
          "TZ|TZDIR|LANG|LANGUAGE|LC_\\w+|LOCPATH|JAVA_HOME|LD_PRELOAD"
              + "|RES_OPTIONS|LOCALDOMAIN|HOSTALIASES");

  /** The first argument is a folder of /proc. */
  static Surroundings of(Path process, Map<String, String> env) throws IOException {
    Map<String, String> facts = new HashMap<>();
    for (String line : Files.readAllLines(process.resolve("status"), ISO_8859_1)) {
      if (STATUS.matcher(line).lookingAt()) {
        facts.put(line.substring(0, line.indexOf(':')), line);
      }
    }
    for (String name : FILES) {
      try {
        facts.put(name, Files.readString(process.resolve(name), ISO_8859_1));
      } catch (IOException _) {
        // This kernel has none. If it is only hidden, the two sides differ.
      }
    }
    for (String name : LINKS) {
      if (Files.isSymbolicLink(process.resolve(name))) {
        facts.put(name, Files.readSymbolicLink(process.resolve(name)).toString());
      }
    }
    // From inside a chroot, the link to a root outside it also reads "/".
    facts.put("root's inode", Files.getAttribute(process.resolve("root"), "fileKey").toString());
    env.forEach(
        (name, value) -> {
          if (VARIABLES.matcher(name).matches()) {
            facts.put("$" + name, value);
          }
        });
    return new Surroundings(facts);
  }

  boolean sharesCgroupWith(Surroundings other) {
    return facts.getOrDefault("cgroup", "").equals(other.facts.get("cgroup"));
  }
}
