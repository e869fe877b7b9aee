package dev.candor.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What every private server needs of the machine. */
final class Machine {
  /** Where .ci/run puts the programs that it does not install. */
  static final Path PEERS = Path.of(System.getProperty("user.home"), ".cache/candor-peers");

  private Machine() {}

  static Path copyResource(String name, Path folder) throws IOException {
    try (InputStream content = Objects.requireNonNull(Machine.class.getResourceAsStream(name))) {
      return Files.write(folder.resolve(name), content.readAllBytes());
    }
  }

  /** On loopback, and all different. */
  static List<Integer> freePorts(int count) throws IOException {
    List<ServerSocket> held = new ArrayList<>();
    try {
      while (held.size() < count) {
        held.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      }
      return held.stream().map(ServerSocket::getLocalPort).toList();
    } finally {
      for (ServerSocket socket : held) {
        socket.close();
      }
    }
  }

  static void delete(Path folder) {
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
