package dev.candor.cli.admin;

import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Times;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.terminal.Table;
import dev.candor.model.api.Page;
import dev.candor.model.history.ChangeView;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "changes",
    header = "candor changes --limit 100",
    description = "List who changed which job, node, token or configuration, newest first.")
public final class ChangesCommand extends ClientCommand {
  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Converters.FromOne.class,
      description = "The most to list. Default: 20.")
  private int limit = 20;

  @Override
  public Integer call() {
    print(client().access().changes().first(limit), this::show);
    return ExitCode.OK;
  }

  private void show(Page<ChangeView> page) {
    Table table = new Table("WHEN", "BY", "WHAT");
    page.items()
        .forEach(
            change -> table.row(Times.relative(context, change.at()), change.by(), change.what()));
    table.print(context.out());
    if (page.next() != null) {
      context.remark("These are the newest " + page.items().size() + "; raise --limit for more.");
    }
  }
}
