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
    String home = context.variable("HOME").orElseGet(() -> System.getProperty("user.home"));
    return context
        .folder()
        .resolve(context.variable("XDG_DATA_HOME").orElse(home + "/.local/share"))
        .resolve("candor");
  }
}
