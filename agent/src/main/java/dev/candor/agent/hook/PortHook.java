package dev.candor.agent.hook;

import dev.candor.agent.process.LaunchFailure;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;

/** Keeps a gang from meeting a stranger at its port. The server cannot know which ones are free. */
record PortHook() implements Hook {

  @Override
  public void prepare(Plan plan) throws LaunchFailure, IOException {
    Map<String, String> env = plan.launch.env();
    String text = env.getOrDefault("CANDOR_PORT", "");
    if ("0".equals(env.get("CANDOR_RANK")) && text.matches("[1-5]\\d{4}")) {
      int port = Integer.parseInt(text);
      try (Socket socket = new Socket()) {
        socket.bind(new InetSocketAddress(port));
      } catch (BindException _) {
        throw LaunchFailure.portTaken(port);
      }
    }
  }
}
