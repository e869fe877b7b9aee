package dev.candor.cli.admin;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.ClientFile;
import dev.candor.cli.connect.Trust;
import dev.candor.client.CandorClient;
import dev.candor.client.ClientException;
import dev.candor.client.RefusedException;
import dev.candor.model.access.CallerView;
import dev.candor.model.people.Means;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "logout",
    header = "candor logout",
    description = "End the sign-in of 'candor login', and delete its file.")
public final class LogoutCommand implements Callable<Integer> {
  private final Context context = Context.ofCommand();

  @Override
  public Integer call() {
    ClientFile login = ClientFile.user(context).orElse(null);
    if (login == null) {
      context.remark("You are not logged in.");
      return ExitCode.OK;
    }
    Path file = ClientFile.ofUser(context);
    try {
      Files.delete(file);
    } catch (IOException fault) {
      throw Failure.cannot("delete", file, fault);
    }
    if (login.token() != null && !login.hasExpired(context)) {
      revoke(login, login.token());
    }
    context.out().line("logged out of " + login.servers().getFirst());
    return ExitCode.OK;
  }

  /** A token that was only kept here may be in use elsewhere. */
  private void revoke(ClientFile login, String token) {
    SSLContext trust = login.caFile() == null ? null : Trust.in(context, login.caFile());
    try {
      CandorClient client = new CandorClient(login.servers(), token, trust, context::remark);
      CallerView caller = client.whoami().value();
      if (caller.means() == Means.PROVIDER) {
        client.revokeToken(requireNonNull(caller.token()));
      }
    } catch (ClientException fault) {
      if (!(fault instanceof RefusedException refusal)
          || refusal.problem().status() != HttpURLConnection.HTTP_UNAUTHORIZED) {
        throw new Failure(
            "the file is deleted, but its token works until it expires or is revoked: "
                + fault.getMessage());
      }
    }
  }
}
