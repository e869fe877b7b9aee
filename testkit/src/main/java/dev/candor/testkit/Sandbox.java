package dev.candor.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Namespaces and cgroups in which a container engine or a kubelet changes nothing outside. */
public final class Sandbox {
  private Sandbox() {}

  /** Puts the script in the folder. Run it there with Bash, and give it a script of your own. */
  public static Path install(Path folder) throws IOException {
    assumePossible();
    return Machine.copyResource("sandbox", folder);
  }

  static void assumePossible() {
    Needs.that(
        System.getProperty("user.name").equals("root")
            && Files.exists(Path.of("/bin/busybox"))
            && Files.exists(Path.of("/bin/ip")),
        "root, and Debian's busybox-static and iproute2");
  }
}
