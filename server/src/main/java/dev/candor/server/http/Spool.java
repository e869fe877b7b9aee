package dev.candor.server.http;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.ObjectWriter;

/** A large answer in a file with no name, where a slow client holds no memory with it. */
final class Spool implements AutoCloseable {
  private final FileChannel file;

  Spool() throws IOException {
    file =
        FileChannel.open(
            Files.createTempFile("candor", ".json"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** Returns its length. */
  int fill(ObjectWriter writer, Object answer) throws IOException {
    writer
        .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
        .writeValue(Channels.newOutputStream(file), answer);
    return Math.clamp(file.size(), 0, Integer.MAX_VALUE);
  }

  void sendTo(HttpServletResponse response) {
    response.setContentType("application/json");
    try {
      response.setContentLengthLong(file.size());
      Channels.newInputStream(file.position(0)).transferTo(response.getOutputStream());
    } catch (IOException _) {
      // The client has gone, which is its right.
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
