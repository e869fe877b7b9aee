package dev.candor.client;

import dev.candor.model.api.Problem;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;

/** The server answered with an error. */
public final class RefusedException extends ClientException {
  private static final long serialVersionUID = 1L;

  private static final int TOO_MANY_REQUESTS = 429;
  private static final long LONGEST_PAUSE_SECONDS = 3_600;

  private final transient Problem problem;
  private final long retryAfterSeconds;

  RefusedException(Problem problem, long retryAfterSeconds) {
    super(problem.detail(), null, isTemporary(problem.status()));
    this.problem = problem;
    this.retryAfterSeconds = Math.clamp(retryAfterSeconds, 1, LONGEST_PAUSE_SECONDS);
  }

  /** How long to stay away, if the server put the request off and did nothing. */
  Optional<Duration> overloadPause() {
    return problem.status() == TOO_MANY_REQUESTS
        ? Optional.of(Duration.ofSeconds(retryAfterSeconds))
        : Optional.empty();
  }

  /** The server's own account; or, for an error page of a proxy, one that holds its status. */
  public Problem problem() {
    return problem;
  }

  private static boolean isTemporary(int status) {
    return status == TOO_MANY_REQUESTS
        || (status >= HttpURLConnection.HTTP_BAD_GATEWAY
            && status <= HttpURLConnection.HTTP_GATEWAY_TIMEOUT);
  }
}
