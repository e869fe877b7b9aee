package dev.candor.cli.admin;

import dev.candor.cli.connect.ClientCommand;
import dev.candor.model.text.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "login",
    header = "candor login",
    description = {
      "Print a link that opens the cluster's pages in a browser.",
      "",
      "It works once, within 15 minutes, and gives the browser this token's rights for a week."
    })
public final class LoginCommand extends ClientCommand {
  @Override
  public Integer call() {
    print(client().login(), link -> context.out().line(Words.printable(link.url())));
    return ExitCode.OK;
  }
}
