package dev.candor.agent.keeper;

import dev.candor.agent.process.LaunchFailure;
import org.jspecify.annotations.Nullable;

/**
 * Why an attempt was ended, or never began.
 *
 * @param termination its code; the keeper passes on those of the server without knowing them
 * @param missing as in a {@link LaunchFailure}
 */
public record Cause(String termination, String message, @Nullable String missing) {

  public Cause(String termination, String message) {
    this(termination, message, null);
  }

  public static Cause lost(String message) {
    return new Cause("node_lost", message);
  }

  public static Cause unlaunched(String message) {
    return new Cause("launch_failed", message);
  }

  public static Cause unlaunched(LaunchFailure failure) {
    return new Cause("launch_failed", failure.sentence(), failure.missing());
  }

  static @Nullable Cause of(KeeperMessage message) {
    return message.find(
        "cause",
        termination -> new Cause(termination, message.text("message"), message.find("missing")));
  }

  public KeeperMessage addTo(KeeperMessage other) {
    return other.with("cause", termination).with("message", message).with("missing", missing);
  }
}
