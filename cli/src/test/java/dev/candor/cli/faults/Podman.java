package dev.candor.cli.faults;

import dev.candor.agent.process.Account;
import dev.candor.agent.program.Program;
import dev.candor.cli.CandorProcess;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The machine's Podman, with its storage in a test's folder, one image, and no way to pull. */
final class Podman {
  static final String IMAGE = "localhost/busybox";
  private static final Path BUSYBOX = Path.of("/bin/busybox");

  private final Map<String, String> environment = new HashMap<>();
  private final Program podman;

  Podman(Path folder) throws IOException {
    boolean possible =
        Account.current().isRoot()
            && Files.exists(BUSYBOX)
            && Stream.of("podman", "runc")
                .allMatch(name -> Program.find(name, System.getenv()).isPresent());
    Needs.that(possible, "root, and Debian's podman, runc and busybox-static");

    environment.put("PATH", System.getenv("PATH"));
    environment.put("CANDOR_CONTAINER_RUNTIME", "podman");
    configure(
        folder,
        "CONTAINERS_STORAGE_CONF",
        """
        [storage]
        driver = "vfs"
        graphroot = "FOLDER/graph"
        runroot = "FOLDER/run"
        """);
    configure(
        folder,
        "CONTAINERS_CONF",
        """
        [containers]
        default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
        [network]
        network_config_dir = "FOLDER/networks"
        [engine]
        runtime = "runc"
        cgroup_manager = "cgroupfs"
        events_logger = "none"
        lock_type = "file"
        pull_policy = "never"
        tmp_dir = "FOLDER/libpod"
        """);
    configure(
        folder,
        "CONTAINERS_REGISTRIES_CONF",
        "[[registry]]\nlocation = 'localhost'\nblocked = true");
    podman = Program.find("podman", environment).orElseThrow();
    importImage(Files.createDirectory(folder.resolve("image")));
  }

  private void configure(Path folder, String variable, String text) throws IOException {
    Path file = folder.resolve(variable.toLowerCase(Locale.ROOT));
    Files.writeString(file, text.replace("FOLDER", folder.toString()));
    environment.put(variable, file.toString());
  }

  /** Its user is root, its entry point fails, and it calls the group of disks "1". */
  private void importImage(Path root) throws IOException {
    String script =
        """
        cd "$0"; mkdir bin etc; cp "$1" bin/
        for tool in $("$1" --list); do [ -e "bin/$tool" ] || ln -s busybox "bin/$tool"; done
        echo 1:x:6:daemon > etc/group; echo inside > etc/mark
        tar -cf ../image.tar .
        """;
    Program.at(Path.of("/bin/sh"), environment)
        .run(CandorProcess.PATIENCE, "-ec", script, root.toString(), BUSYBOX.toString());
    run("import", "--change=ENTRYPOINT false", "--change=ENV FROM=image", root + ".tar", IMAGE);
  }

  /** What an agent needs in order to use it. */
  Map<String, String> environment() {
    return environment;
  }

  List<String> containers() throws IOException {
    return run("ps", "--all", "--format={{.Names}}").lines().toList();
  }

  private String run(String... arguments) throws IOException {
    return podman.run(CandorProcess.PATIENCE, arguments);
  }
}
