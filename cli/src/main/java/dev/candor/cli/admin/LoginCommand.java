package dev.candor.cli.admin;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Failure;
import dev.candor.cli.command.InputFile;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.connect.ClientFile;
import dev.candor.client.Access;
import dev.candor.client.MachineToken;
import dev.candor.client.RefusedException;
import dev.candor.client.Reply;
import dev.candor.model.access.CallerView;
import dev.candor.model.access.SignInView;
import dev.candor.model.text.Words;
import java.net.HttpURLConnection;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "login",
    header = {"candor login --server https://head.example.org:7420", "candor login"},
    description = {
      "Sign in; or, if already signed in, print a link that opens the cluster's pages.",
      "",
      "A sign-in goes through the cluster's identity provider, and is kept with the address in ~/.config/candor/login.yaml. A link works once, within 15 minutes, and gives the browser your rights for up to a week."
    })
public final class LoginCommand extends ClientCommand {
  private static final int LONGEST_TOKEN = 4_096;

  @Option(
      names = "--with-token",
      description = "Read a token from stdin and save it, instead of signing in.")
  private boolean withToken;

  @Override
  public Integer call() throws InterruptedException {
    if (withToken) {
      keep(InputFile.read(context, "-", LONGEST_TOKEN).text().strip());
    } else if (connection().needsNoSignIn() || isSignedIn()) {
      print(client().login(), link -> context.out().line(Words.printable(link.url())));
    } else {
      keep(signIn());
    }
    return ExitCode.OK;
  }

  private boolean isSignedIn() {
    try {
      return connection().login(connection().servers()).isPresent()
          && !client().whoami().json().isEmpty();
    } catch (RefusedException refusal) {
      if (refusal.problem().status() != HttpURLConnection.HTTP_UNAUTHORIZED) {
        throw refusal;
      }
      return false;
    }
  }

  private String signIn() throws InterruptedException {
    try {
      SignInView begun = connection().client("none").access().beginSignIn().value();
      context
          .err()
          .line(
              Words.printable(
                  "Open %s in a browser, and sign in. The code is %s."
                      .formatted(begun.url(), begun.code())));
      return await(begun);
    } catch (RefusedException refusal) {
      throw new Failure(refusal.problem().detail());
    }
  }

  private String await(SignInView begun) throws InterruptedException {
    Access access = connection().client(begun.secret()).access();
    Duration pause = Duration.ofSeconds(begun.intervalSeconds());
    long deadline = System.nanoTime() + Duration.ofSeconds(begun.expiresInSeconds()).toNanos();
    while (System.nanoTime() < deadline) {
      Thread.sleep(pause);
      SignInView.Outcome outcome = access.signInOutcome().value();
      if (outcome.token() != null) {
        return requireNonNull(outcome.token().token());
      }
      // By as much as RFC 8628 says.
      pause = outcome.slowDown() ? pause.plusSeconds(5) : pause;
    }
    throw new Failure("the code has expired; run 'candor login' again");
  }

  private void keep(String token) {
    Reply<CallerView> caller = connection().client(token).whoami();
    new ClientFile(
            connection().servers(),
            connection().clusterCaFile().orElse(null),
            token,
            caller.value().expiresAt(),
            MachineToken.USUAL_SOCKET)
        .write(context);
    print(caller, view -> WhoamiCommand.show(context, view, connection().servers()));
  }
}
