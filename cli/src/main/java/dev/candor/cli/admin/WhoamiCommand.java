package dev.candor.cli.admin;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.terminal.Layout;
import dev.candor.model.access.CallerView;
import dev.candor.model.people.Means;
import dev.candor.model.text.Words;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "whoami",
    header = "candor whoami",
    description = "Say who the server takes you for, and by what means.")
public final class WhoamiCommand extends ClientCommand {
  private static final int MOST_NAMES = 50;

  @Override
  public Integer call() {
    print(client().whoami(), caller -> show(context, caller, connection().servers()));
    return ExitCode.OK;
  }

  static void show(Context context, CallerView caller, List<URI> servers) {
    context
        .out()
        .line(
            Words.printable(
                "%s, with the role %s, at %s"
                    .formatted(caller.user(), caller.role().code(), servers.getFirst())));
    Instant end = caller.means() == Means.MACHINE ? null : caller.expiresAt();
    line(context, "known by", List.of(means(caller)));
    line(context, "until", end == null ? List.of() : List.of(Times.full(context, end)));
    line(context, "groups", caller.groups());
    line(context, "admin of", caller.administers());
    line(context, "notices", caller.noticesTo());
  }

  private static String means(CallerView caller) {
    return switch (caller.means()) {
      case TOKEN -> "token " + caller.via();
      case OWN_TOKEN -> "your own token " + caller.via();
      case MACHINE -> "your account on machine " + caller.via();
      case PROVIDER -> "a sign-in at " + caller.via();
      case TASK -> "the token of attempt " + caller.via();
    };
  }

  private static void line(Context context, String label, List<String> values) {
    if (!values.isEmpty()) {
      context
          .out()
          .line(
              Layout.hang(
                  context.out(),
                  "%-10s".formatted(label),
                  Words.printable(Words.list(values, MOST_NAMES))));
    }
  }
}
