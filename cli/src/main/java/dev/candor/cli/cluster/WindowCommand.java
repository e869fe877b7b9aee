package dev.candor.cli.cluster;

import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Times;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.jobs.DryRunText;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.text.Words;
import dev.candor.model.window.WindowRequest;
import dev.candor.model.window.WindowView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "window",
    header = {
      "candor window add --nodes n1,n2 --from 21h --for 4h --reason 'new disks'",
      "candor window list",
      "candor window remove w1"
    },
    description = "Set nodes aside for a period, for maintenance or for some users.",
    subcommands = {
      WindowCommand.Add.class,
      WindowCommand.ListAll.class,
      WindowCommand.Remove.class
    })
public final class WindowCommand {
  WindowCommand() {}

  @Command(
      name = "add",
      header = {
        "candor window add --nodes n1,n2 --from 21h --for 4h --reason 'new disks'",
        "candor window add --nodes g1 --from now --for 2d --users ann,bob --dry-run"
      },
      description = {
        "Set nodes aside for a period.",
        "",
        "Until it opens, they take the tasks whose time limit ends in time. What still runs when it opens is stopped, and runs again without using up a retry."
      })
  static final class Add extends ClientCommand {
    @Option(
        names = "--nodes",
        paramLabel = "NODE",
        split = ",",
        required = true,
        converter = Converters.Name.class,
        description = "The nodes' names.")
    private List<String> nodes = new ArrayList<>();

    @Option(
        names = "--from",
        paramLabel = "TIME",
        required = true,
        description =
            "When it opens: now, a duration from now, or a time such as 2027-01-05T08:00, in the local zone unless it has one.")
    private String from = "";

    @Option(
        names = "--for",
        paramLabel = "DURATION",
        required = true,
        description = "How long it lasts.")
    private Duration length = Duration.ZERO;

    @Option(
        names = "--users",
        paramLabel = "USER",
        split = ",",
        description = "Who may run there meanwhile: users, and groups as @NAME. Default: nobody.")
    private List<String> users = new ArrayList<>();

    @Option(
        names = "--reason",
        paramLabel = "TEXT",
        description = "Why, in one line that everyone can see.")
    private @Nullable String reason;

    @Option(
        names = "--dry-run",
        description =
            "Change nothing; show which jobs would start at another time, and which tasks would be stopped.")
    private boolean dryRun;

    @Override
    public Integer call() {
      WindowRequest request = request();
      if (dryRun) {
        print(client().windows().dryRunAdd(request), new DryRunText(context)::printEffects);
      } else {
        print(client().windows().add(request), this::show);
      }
      return ExitCode.OK;
    }

    /** It is read back here, so that a slip is told as one of usage, and with no line number. */
    private WindowRequest request() {
      try {
        Instant start = from.equals("now") ? null : Times.parseComing(context.clock(), from);
        return WindowRequest.parse(new WindowRequest(nodes, start, length, users, reason).json());
      } catch (InvalidInput fault) {
        throw usage("--" + fault.getMessage());
      } catch (IllegalArgumentException fault) {
        throw usage("--from: " + fault.getMessage());
      }
    }

    private void show(WindowView window) {
      Objects.requireNonNullElse(window.warnings(), List.<String>of()).forEach(context::warn);
      context
          .out()
          .line(
              "window %s sets %s aside%s from %s until %s"
                  .formatted(
                      window.id(),
                      Words.list(window.nodes(), 5),
                      window.users().isEmpty() ? "" : " for " + Words.list(window.users(), 5),
                      Times.full(context, window.from()),
                      Times.absolute(context, window.until())));
    }
  }

  @Command(
      name = "list",
      header = "candor window list",
      description = "List the windows that are open or to come.")
  static final class ListAll extends ClientCommand {
    @Override
    public Integer call() {
      print(client().windows().list().all(), page -> show(page.items()));
      return ExitCode.OK;
    }

    private void show(List<WindowView> windows) {
      if (windows.isEmpty()) {
        context.remark("No window is open or to come.");
        return;
      }
      Table table = new Table("ID", "STATE", "FROM", "UNTIL", "NODES", "USERS", "BY", "REASON");
      for (WindowView window : windows) {
        table.row(
            window.id(),
            (window.state() == WindowView.State.OPEN ? Style.YELLOW : Style.PLAIN)
                .of(window.state().code()),
            Times.full(context, window.from()),
            Times.absolute(context, window.until()),
            Table.joined(",", window.nodes()),
            Table.joined(",", window.users()),
            window.by(),
            window.reason());
      }
      table.withColumn(context.out(), "CLUSTER", windows, WindowView::cluster).print(context.out());
    }
  }

  @Command(
      name = "remove",
      header = "candor window remove w1",
      description = "Give the nodes of a window back, whether it is open or to come.")
  static final class Remove extends ClientCommand {
    @Parameters(
        paramLabel = "ID",
        converter = Converters.Name.class,
        description = "As 'candor window list' shows it.")
    private String id = "";

    @Override
    public Integer call() {
      print(
          client().windows().remove(id),
          window -> context.out().line("window " + window.id() + " is removed"));
      return ExitCode.OK;
    }
  }
}
