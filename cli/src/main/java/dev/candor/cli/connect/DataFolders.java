package dev.candor.cli.connect;

import dev.candor.cli.command.Context;
import java.nio.file.Path;

/** Where a server and an agent keep their files unless they are told otherwise. */
public final class DataFolders {
  private DataFolders() {}

  public static Path server(Context context) {
    return home(context).resolve("server");
  }

  public static Path router(Context context) {
    return home(context).resolve("router");
  }

  public static Path agent(Context context) {
    return home(context).resolve("agent");
  }

  private static Path home(Context context) {
    return under(context, "XDG_DATA_HOME", ".local/share");
  }

  /** Candor's folder in the one that the variable names, or else in that of the user's home. */
  static Path under(Context context, String variable, String usual) {
    String home = context.variable("HOME").orElseGet(() -> System.getProperty("user.home"));
    return context
        .folder()
        .resolve(context.variable(variable).orElse(home + "/" + usual))
        .resolve("candor");
  }
}
