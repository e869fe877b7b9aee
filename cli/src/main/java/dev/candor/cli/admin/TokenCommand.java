package dev.candor.cli.admin;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Times;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.connect.ConnectionFlags;
import dev.candor.cli.terminal.Table;
import dev.candor.client.CandorClient;
import dev.candor.model.api.Role;
import dev.candor.model.api.TokenView;
import dev.candor.model.people.Means;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "token",
    header = {
      "candor token create --user ada --role user",
      "candor token list",
      "candor token revoke ID",
      "candor token confirm ID"
    },
    description =
        "Create, list, revoke or confirm the tokens by which people and agents are known.",
    subcommands = {
      TokenCommand.Create.class,
      TokenCommand.ListAll.class,
      TokenCommand.Revoke.class,
      TokenCommand.Confirm.class
    })
public final class TokenCommand {
  TokenCommand() {}

  @Command(
      name = "create",
      header = {
        "candor token create --expires-in 7d",
        "candor token create --user ada --role user",
        "candor token create --user rack-1 --role agent > agent.token"
      },
      description = {
        "Create a token, and print it.",
        "",
        "The server keeps only its hash, so it is shown just this once. Only an admin makes one for another user, or with more rights."
      })
  static final class Create extends ClientCommand {
    @Option(
        names = "--user",
        paramLabel = "USER",
        converter = Converters.Name.class,
        description = "The user that it is for. Default: you.")
    private @Nullable String user;

    @Option(
        names = "--role",
        paramLabel = "ROLE",
        description = "admin, user, viewer, agent or voucher. Default: user.")
    private @Nullable Role role;

    @Option(
        names = "--expires-in",
        paramLabel = "DURATION",
        description = "Default: never if an admin makes it; else 30d, and at most 90d.")
    private @Nullable Duration life;

    @Override
    public Integer call() {
      print(
          client().access().createToken(user, role, life),
          token -> {
            context.out().line(requireNonNull(token.token()));
            if (context.out().isTerminal()) {
              context.remark(
                  "Token %s is shown just this once; %s sets it as CANDOR_TOKEN."
                      .formatted(token.id(), token.user()));
            }
          });
      return ExitCode.OK;
    }
  }

  @Command(
      name = "list",
      header = "candor token list",
      description = "List your tokens, without their secrets. An admin sees everyone's.")
  static final class ListAll extends ClientCommand {
    @Override
    public Integer call() {
      print(
          client().tokens().all(),
          page -> {
            Table table = new Table("ID", "USER", "ROLE", "CREATED", "EXPIRES", "MADE BY");
            page.items()
                .forEach(
                    token ->
                        table.row(
                            token.id(),
                            token.user(),
                            token.role().code(),
                            Times.relative(context, token.createdAt()),
                            token.expiresAt() == null
                                ? "never"
                                : Times.relative(context, token.expiresAt()),
                            maker(token.means())));
            table.print(context.out());
            List<String> unconfirmed =
                page.items().stream().filter(TokenView::unconfirmed).map(TokenView::id).toList();
            if (!unconfirmed.isEmpty()) {
              context.remark(
                  "Since the restore, these do not work until they are confirmed: "
                      + String.join(" ", unconfirmed));
            }
          });
      return ExitCode.OK;
    }

    private static String maker(Means means) {
      return switch (means) {
        case TOKEN -> "an admin";
        case PROVIDER -> "signing in";
        case OWN_TOKEN, MACHINE, TASK -> "its user";
      };
    }
  }

  @Command(
      name = "revoke",
      header = "candor token revoke ID",
      description = "Make a token stop working, and all that were made with it.")
  static final class Revoke implements Callable<Integer> {
    private final Context context = Context.ofCommand();

    @Parameters(
        paramLabel = "ID",
        converter = Converters.Name.class,
        description = "As 'candor token list' shows it.")
    private String id = "";

    @Mixin private @Nullable ConnectionFlags connection;

    @Override
    public Integer call() {
      requireNonNull(connection).client().revokeToken(id);
      context.out().line("token " + id + " is revoked");
      return ExitCode.OK;
    }
  }

  @Command(
      name = "confirm",
      header = {"candor token confirm ID...", "candor token confirm --all"},
      description = {
        "Make tokens work again after a restore.",
        "",
        "First revoke those that were revoked after the backup was made."
      })
  static final class Confirm implements Callable<Integer> {
    private final Context context = Context.ofCommand();

    @Parameters(
        paramLabel = "ID",
        converter = Converters.Name.class,
        description = "As 'candor token list' shows it.")
    private List<String> ids = List.of();

    @Option(names = "--all", description = "Every token that awaits confirmation.")
    private boolean all;

    @Mixin private @Nullable ConnectionFlags connection;
    @Spec private @Nullable CommandSpec command;

    @Override
    public Integer call() {
      if (all != ids.isEmpty()) {
        throw new ParameterException(
            requireNonNull(command).commandLine(), "give either ids or --all");
      }
      CandorClient client = requireNonNull(connection).client();
      List<String> chosen =
          all
              ? client.tokens().all().value().items().stream()
                  .filter(TokenView::unconfirmed)
                  .map(TokenView::id)
                  .toList()
              : ids;
      for (String id : chosen) {
        client.access().confirmToken(id);
        context.out().line("token " + id + " is confirmed");
      }
      if (chosen.isEmpty()) {
        context.remark("No token awaits confirmation.");
      }
      return ExitCode.OK;
    }
  }
}
