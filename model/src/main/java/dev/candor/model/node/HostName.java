package dev.candor.model.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** This machine's name. */
public final class HostName {
  private HostName() {}

  /** Not by InetAddress, which asks the name service and can hang or fail there. */
  public static String read() throws IOException {
    return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
  }
}
