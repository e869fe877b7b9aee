package dev.candor.agent.process;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The task's program never ran. The message tells its submitter why. */
public final class LaunchFailure extends Exception {
  private static final long serialVersionUID = 1;

  private final @Nullable String missing;

  public LaunchFailure(String message) {
    this(message, null);
  }

  private LaunchFailure(String message, @Nullable String missing) {
    super(message, null, false, false);
    this.missing = missing;
  }

  public static LaunchFailure noFolder(String folder, String account) {
    return new LaunchFailure(
        of(
                "enter the folder",
                folder,
                "no such folder on this node, or none that " + account + " may enter")
            .sentence(),
        "folder");
  }

  public static LaunchFailure noAccount(String message) {
    return new LaunchFailure(message, "account");
  }

  public static LaunchFailure portTaken(int port) {
    return new LaunchFailure("the gang's port " + port + " is taken on this node", "port");
  }

  public String sentence() {
    return requireNonNull(getMessage());
  }

  /** What this node lacks that another may have, by the code that the server knows it under. */
  public @Nullable String missing() {
    return missing;
  }

  /** With the name whole, since the fault in a path is often at its end. */
  public static LaunchFailure of(String action, String name, String cause) {
    String shown = name.length() > 300 ? name.substring(0, 60) + "..." : name;
    return new LaunchFailure("cannot %s \"%s\": %s".formatted(action, shown, cause));
  }
}
