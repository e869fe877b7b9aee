package dev.candor.agent.step;

import java.io.File;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A TCP socket that listens on this node.
 *
 * @param inode by which a process's descriptor names it
 */
record Listener(InetAddress bound, String inode) {
  private static final String LISTEN = "0A";

  // Among the columns of /proc/net/tcp.
  private static final int LOCAL = 1;
  private static final int STATE = 3;
  private static final int INODE = 9;

  /** Those of IPv4 first. */
  static List<Listener> on(int port) throws IOException {
    List<Listener> found = new ArrayList<>();
    String suffix = ":%04X".formatted(port);
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      // The kernel lists these first, and takes long over the rest.
      try (Stream<String> lines =
          Files.exists(table) ? Files.lines(table) : Stream.<String>empty()) {
        for (String[] row :
            lines
                .skip(1)
                .map(line -> line.strip().split(" +", -1))
                .takeWhile(row -> row[STATE].equals(LISTEN))
                .toList()) {
          if (row[LOCAL].endsWith(suffix)) {
            found.add(
                new Listener(
                    address(row[LOCAL].substring(0, row[LOCAL].indexOf(':'))), row[INODE]));
          }
        }
      }
    }
    return found;
  }

  /** It is written in words of 32 bits, each as the machine keeps it. */
  private static InetAddress address(String hex) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
    for (int at = 0; at < hex.length(); at += 8) {
      bytes.putInt(HexFormat.fromHexDigits(hex, at, at + 8));
    }
    return InetAddress.getByAddress(bytes.array());
  }

  /** The first that any of these processes has open. */
  static Optional<Listener> heldBy(List<Listener> listeners, List<Integer> pids) {
    if (listeners.isEmpty()) {
      return Optional.empty();
    }
    Set<String> open =
        pids.stream()
            .flatMap(pid -> Stream.ofNullable(new File("/proc/" + pid + "/fd").listFiles()))
            .flatMap(Arrays::stream)
            .map(Listener::target)
            .collect(Collectors.toSet());
    return listeners.stream()
        .filter(each -> open.contains("socket:[" + each.inode + "]"))
        .findFirst();
  }

  private static String target(File descriptor) {
    try {
      return Files.readSymbolicLink(descriptor.toPath()).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }

  /** Where to connect. A machine may have IPv6 sockets and yet no such address of its own. */
  InetAddress address() throws IOException {
    if (!bound.isAnyLocalAddress()) {
      return bound;
    }
    InetAddress six = InetAddress.ofLiteral("::1");
    return bound instanceof Inet6Address && NetworkInterface.getByInetAddress(six) != null
        ? six
        : InetAddress.ofLiteral("127.0.0.1");
  }
}
