package dev.candor.agent.process;

/** The task's program never ran. The message tells its submitter why. */
public final class LaunchFailure extends Exception {
  private static final long serialVersionUID = 1;

  public LaunchFailure(String message) {
    super(message, null, false, false);
  }

  /** With the name whole, since the fault in a path is often at its end. */
  static LaunchFailure of(String action, String name, String cause) {
    String shown = name.length() > 300 ? name.substring(0, 60) + "..." : name;
    return new LaunchFailure("cannot %s \"%s\": %s".formatted(action, shown, cause));
  }
}
