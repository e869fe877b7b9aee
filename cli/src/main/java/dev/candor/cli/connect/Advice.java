package dev.candor.cli.connect;

import dev.candor.cli.command.Failure;
import dev.candor.client.ClientException;
import dev.candor.client.RefusedException;
import dev.candor.client.UnreachableException;
import dev.candor.client.UnreadableException;
import dev.candor.model.api.Problem;
import dev.candor.model.document.InvalidInput;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;

/** What went wrong with a request, and what to do about it. */
public final class Advice {
  private Advice() {}

  public static String on(ClientException fault) {
    return fault.getMessage()
        + switch (fault) {
          case UnreachableException unreachable when unreachable.isUntrusted() ->
              "; use the name that it was issued for, and give its authority with --ca-file or CANDOR_CA_FILE";
          case UnreachableException _ when fault.getCause() instanceof ConnectException ->
              "; start it with 'candor up', or check --server and CANDOR_SERVER";
          case UnreachableException _ ->
              "; check the host, the port and http or https in --server or CANDOR_SERVER";
          case UnreadableException _ ->
              "; check --server and CANDOR_SERVER, or upgrade this command";
          case RefusedException refusal ->
              refusal.problem().status() == HttpURLConnection.HTTP_UNAUTHORIZED
                  ? " (the token is read from CANDOR_TOKEN, or else is that of 'candor login')"
                  : "";
        };
  }

  /** Makes a request that sends a text. A refusal of that text goes through {@code blame}. */
  public static <T> T blaming(Function<InvalidInput, Failure> blame, Supplier<T> request) {
    try {
      return request.get();
    } catch (RefusedException refusal) {
      Problem problem = refusal.problem();
      if (problem.line() == null && !List.of(400, 413, 422).contains(problem.status())) {
        throw refusal;
      }
      throw blame.apply(
          new InvalidInput(Objects.requireNonNullElse(problem.line(), 0), problem.detail()));
    }
  }
}
