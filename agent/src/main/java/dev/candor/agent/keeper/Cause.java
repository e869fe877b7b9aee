package dev.candor.agent.keeper;

import org.jspecify.annotations.Nullable;

/**
 * Why an attempt was ended, or never began.
 *
 * @param termination its code; the keeper passes on those of the server without knowing them
 */
public record Cause(String termination, String message) {
  public static Cause lost(String message) {
    return new Cause("node_lost", message);
  }

  public static Cause unlaunched(String message) {
    return new Cause("launch_failed", message);
  }

  static @Nullable Cause of(Message message) {
    return message.find("cause", termination -> new Cause(termination, message.text("message")));
  }

  public Message addTo(Message other) {
    return other.with("cause", termination).with("message", message);
  }
}
