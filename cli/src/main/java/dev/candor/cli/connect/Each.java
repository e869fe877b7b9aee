package dev.candor.cli.connect;

import dev.candor.cli.command.Context;
import dev.candor.client.RefusedException;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.ExitCode;

/** One request for each of several jobs or nodes. */
public final class Each {
  private Each() {}

  /** Acts on each name even if the server refuses some, and gives the exit code. */
  public static int of(Context context, List<String> names, Consumer<String> action) {
    int code = ExitCode.OK;
    for (String name : names) {
      try {
        action.accept(name);
      } catch (RefusedException refusal) {
        context.complain(Advice.on(refusal));
        code = ExitCode.SOFTWARE;
      }
    }
    return code;
  }
}
